"""E-mail addresses. The search starts at each @, so a long word costs no more than its length."""

import re
import string

from .folding import Spans
from .labels import Context

# No domain has one of these endings: icon@2x.svg is a file, and getty@tty1.service a program.
FILE_ENDING = r"""(?:
    png|jpe?g|webp|gif|svg|avif|ico|pdf|tiff?|bmp|css|[cm]?js|json|tsx?|html?|txt|tgz|tar|gz|log
  | conf|ya?ml|toml|lock|patch|service|socket|timer|mount|slice|scope|device|path|target
)(?![A-Za-z])"""
DOMAIN = re.compile(
    rf"""(?:@|%40) (?!v?\d+\.\d+\.\d|\d\.\dx\.)      # react@18.2.0-rc.one is a version
    (?:[\w-]++\.){{1,126}} (?!{FILE_ENDING}) (?:xn--[\w-]+|[A-Za-z]{{2,}})""",
    re.VERBOSE,
)
REMOTE_PATH = re.compile(r":(?:~/|/\w|[\w./-]+\.git\b)")  # as scp and git write it
NAME_CHARS = string.ascii_letters + string.digits + "_.%+'-"


def find(text: str, context: Context) -> Spans:
    done = 0
    for domain in DOMAIN.finditer(text):
        lead = text[done : domain.start()]
        word = lead[len(lead.rstrip(NAME_CHARS)) :]
        name = word.rpartition("...")[2].lstrip(".%+'-")
        done = domain.end()
        if name and name != "git" and not REMOTE_PATH.match(text, done):
            yield domain.start() - len(name), done
