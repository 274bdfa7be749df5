import re

ACTIONS = {"cancel", "delete", "remove"}
EVERYTHING = {"all", "every", "everything"}


def is_risky(text):
    words = set(re.findall(r"\w+", text.lower()))
    return bool(words & (ACTIONS | EVERYTHING))
