"""Run the checks on a learner's code, and explain what failed."""
