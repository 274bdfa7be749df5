"""What every host does alike, so that a verdict does not depend on where the code ran."""

GRACE = 3  # seconds on top of the engine's own limit, for code that even it cannot interrupt
SWITCHES = {"AF_LIVE": "0", "PYTHON_DOTENV_DISABLED": "1", "CALLNEXT_SCRIPTED": "1"}
OVERRAN = "Your code did not finish in time. Is there a loop, or a regex, that never ends?"
ENDED = "Your code ended the program before it had finished."
