"""IP addresses, but not the version numbers, times and slices that look like them."""

import re
from ipaddress import IPv6Address

from .folding import Spans
from .labels import Context, named_otherwise

BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
PADDED = r"(?:25[0-5]|2[0-4]\d|[01]\d\d)"  # 192.168.001.010
V4 = re.compile(
    r"(?<![A-Za-z0-9$+])(?<!\d\.)"
    r"(?<![<>~]=)(?!(?<=[A-Za-z]/)\d+\.0\.\d+\.0)"  # not >=1.2.0.2 or Chrome/120.0.0.0
    rf"(?:{BYTE}(?:\.{BYTE}){{3}}|{PADDED}(?:\.{PADDED}){{3}}(?<!000))"
    r"(?![A-Za-z0-9]|\.\d)"
)
VERSION = re.compile(r"[Vv]ersions? (?:to|from) \Z")
# The version of a package, as in "zlib (1:1.2.3.4-1)" and zlib_1.2.3.4-1_all.deb.
PACKAGE = re.compile(r"[(_](?:\d:)?\Z")
REVISION = re.compile(r"[-+~](?:\d(?!\d|\.\d+\.)|dfsg)")
V6 = re.compile(
    r"(?<![a-z0-9])(?:[0-9a-f]{1,4}|(?<![\[\]):]):)(?::[0-9a-f]{0,4}){1,8}"
    r"(?:(?:\.\d{1,3}){3})?(?![a-z0-9])",
    re.IGNORECASE,
)


def find_v4(text: str, context: Context) -> Spans:
    for found in V4.finditer(text):
        lead = context.before(found.start(), 16)
        if VERSION.search(lead) or (PACKAGE.search(lead) and REVISION.match(text, found.end())):
            continue
        if not named_otherwise(context, found.start(), "ip"):
            yield found.span()


def find_v6(text: str, context: Context) -> Spans:
    for found in V6.finditer(text):
        # The last colon may belong to the sentence, or lead to a port.
        for address in (found[0], found[0].rpartition(":")[0]):
            if is_v6(address):
                yield found.start(), found.start() + len(address)
                break


def is_v6(address: str) -> bool:
    try:
        IPv6Address(address)
    except ValueError:
        return False
    # Face::add and 1::2 are valid too, but they are far more often code.
    full_group = any(len(group) == 4 for group in address.split(":"))
    return address == "::1" or (full_group and any(map(str.isdigit, address)))
