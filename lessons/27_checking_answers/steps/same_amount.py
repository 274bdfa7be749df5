import re
from decimal import Decimal

AMOUNT = re.compile(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)")


def amounts(text):
    return set(AMOUNT.findall(text))


def is_grounded(reply, source):
    return all(f"${each}" in source for each in amounts(reply))
