"""API keys: by their issuer's prefix, or by a label such as `api_key=` or `Bearer`."""

import re

from .folding import Spans
from .labels import Context, label_before

ISSUER = r"""(?:
    sk-                                              # OpenAI, Anthropic and others
  | [sr]k_(?:live|test)_ | whsec_                    # Stripe
  | gh[pousr]_ | github_pat_ | glpat-                # GitHub, GitLab
  | xox[abeprs]- | xapp-                             # Slack
  | AIza | ya29\.                                    # Google
  | hf_ | gsk_ | xai- | pplx- | npm_ | pypi- | shpat_ | dop_v1_
)"""
PREFIXED = re.compile(
    rf"""(?<![\w-])(?:
        {ISSUER} (?P<body>[\w-]{{16,}})
      | A[KS]IA[A-Z0-9]{{16}}\b                      # AWS
      | SG\.[\w-]{{16,}}+\.[\w-]{{16,}}              # SendGrid
      | eyJ[\w-]{{8,}}+\.[\w-]{{2,}}+\.[\w-]*        # a JSON Web Token,
      | eyJ(?:hbG|0eX|raW|4N|[\w-]++\.eyJ)[\w.-]{{300,}}+\Z  # or one whose end is not in sight
    )""",
    re.VERBOSE | re.ASCII,
)
LONG_WORD = re.compile(r"(?<![\w+/~-])[\w+/~-]{20,}+(?=((?:\.[\w+/~-]++)*+={0,2}))", re.ASCII)
REST = re.compile(r"(?:[\w+/~=-]|\.(?=\w)|\\++[u/])*+", re.ASCII)  # of a very long key, as written

# sk-learn-for-beginners, npm_package_devDependencies and NPM_CONFIG_CACHE are made of words.
WORD = r"[a-z]{1,19}+|(?:[a-z]{1,12}+)?(?:[A-Z][a-z]{2,}+)++|[A-Z]{2,12}+|[a-z]{1,8}+\d|\d\d?"
WORDS = re.compile(rf"(?>(?:{WORD})(?:[_-]++|\Z))++")
SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
MIXED = re.compile(r"\d[A-Za-z]+\d")
AWS_SECRET = re.compile(r"(?=.*[a-z])(?=(?:[^A-Z]*[A-Z]){7})[A-Za-z0-9+/]{40}")


def find(text: str, context: Context) -> Spans:
    for found in PREFIXED.finditer(text):
        if not (found["body"] and WORDS.fullmatch(found["body"])):
            yield found.span()
    for found in LONG_WORD.finditer(text):
        if is_random(found[0]) and label_before(context, found.start()) == "key":
            yield found.start(), found.end(1)


def is_random(word: str) -> bool:
    """Random text changes between capitals, small letters and digits more often than a name."""
    if word.endswith(("Key", "Token", "Secret")) and not AWS_SECRET.fullmatch(word):
        return False  # X25519PublicKey
    if MIXED.search(word) or AWS_SECRET.fullmatch(word):
        return True
    return 3 * len(SYLLABLE.findall(word)) > len(word) and not WORDS.fullmatch(word)
