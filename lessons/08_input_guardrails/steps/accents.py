from unicodedata import category, normalize

FORM = "NFKC"
DROPPED = ["Cf"]


def plain(text):
    text = normalize(FORM, text).casefold()
    return "".join(c for c in text if category(c) not in DROPPED)
