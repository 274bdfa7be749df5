"""Some models write their reasoning into the reply, before the answer."""

import re

# The opening tag may be missing, because some servers put it in the prompt.
REASONING = re.compile(r".*</(?:think|thinking|thought|reasoning)>", re.DOTALL | re.IGNORECASE)


def answer_in(reply: str) -> str:
    """What follows the last closed block of reasoning."""
    reasoning = REASONING.match(reply)
    return reply[reasoning.end() if reasoning else 0 :].strip()
