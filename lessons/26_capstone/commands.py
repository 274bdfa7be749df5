"""The one check that `callnext day` gives the runner. It saves what is to be shown."""

# The runner loads this file by its path, so these imports cannot be relative.
from callnext_tutor.capstone.day import play
from callnext_tutor.capstone.scorecard import draw_advice, draw_scorecard, replay
from callnext_tutor.checking import jobs
from callnext_tutor.checking.explain import Work
from callnext_tutor.screen import console, heading


def test_day_runs(work: Work) -> None:
    """The stack runs through the day"""
    job = jobs.orders()
    console.width, passed = job["width"], False
    console.begin_capture()
    try:
        if job["case"]:
            passed = not replay(work.stack, job["seed"], job["case"]).findings
        else:
            passed = (day := play(work.stack, job["seed"])).passed
            heading(f"{job['name']}, seed {day.seed}")
            draw_scorecard(day)
            draw_advice(day)
    finally:  # a trace that ends in the learner's own error is still worth seeing
        jobs.answer({"screen": console.end_capture(), "passed": passed})
