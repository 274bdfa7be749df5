"""Private keys in PEM form, and passwords in URLs."""

import re

from .folding import Spans
from .labels import Context

BEGIN = r"-----BEGIN[A-Z0-9 ]{0,20} PRIVATE KEY(?: BLOCK)?-----"
END = r"-----END[A-Z0-9 ]{0,40}-----"
# Source code may put each line in quotes. In JSON, a string before a colon is the next name.
JOIN = r"""["'][\s+,\\]{1,40}+["'](?![^"\n]{0,80}":)"""
HEADER = r"(?:Version|Comment): [^\n\"\\]{0,80}"
BODY = rf"(?:{HEADER}|[A-Za-z0-9+/=:,>#*\s]|-(?=[^-])|\\++[nrtu/]|{JOIN})*+(?:{END})?"
# A text that only mentions the first line has no key after it.
PRIVATE_KEY = re.compile(
    rf"{BEGIN}(?=(?:[\s>#*+-]|{JOIN}){{0,80}}+(?:[A-Za-z0-9+/]{{16}}|Proc-Type:|{HEADER})){BODY}"
)
REST = re.compile(BODY)
ENDED = re.compile(rf"{END}\Z")
UNFINISHED = re.compile(rf"-----BEGIN[A-Z0-9 ]{{0,40}}\Z|{BEGIN}(?!(?s:.*?){END})")

USER = r"://[^\s/:\"<>]{0,100}+:"
# A password may hold an @ itself, so the host follows the last one. 8080/ is a port and a path.
PASSWORD = re.compile(
    rf"{USER}(?!\d+[/?#,]|[\d:a-f]*\])([^\s\"<>/]+|[^\s\"<>@]{{1,100}})@(?=[\w\[])"
)
PLACEHOLDER = re.compile(r"\$\w+|\$?\{+\w*\}+|%s|%\(\w+\)s|\*+|\[[A-Z_\d]+\]")


def find_private_keys(text: str, context: Context) -> Spans:
    return (found.span() for found in PRIVATE_KEY.finditer(context.written(len(text))))


def find_passwords(text: str, context: Context) -> Spans:
    for found in PASSWORD.finditer(context.written(len(text))):
        if not PLACEHOLDER.fullmatch(found[1]):
            yield found.span(1)
