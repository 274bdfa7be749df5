"""A problem that the user can fix."""


class TutorError(Exception):
    """The command line prints the message, with no traceback, and exits with 2."""
