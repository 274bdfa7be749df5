"""Read a text in plain lower case, as words, numbers and signs, however it is dressed up."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

STEP = 2000  # characters read in one go

# Cyrillic, Greek, Armenian and rare Latin letters, under the letter that each passes for.
# Unicode's own table of confusables also pairs I with l, so it would read "MAIL" as "mall".
PASSES_FOR = {
    "a": "аАαΑɑ", "b": "ВΒЬ", "c": "сСϲϹ", "d": "ԁ", "e": "еЕΕ", "g": "ɡց", "h": "һҺНΗհ",
    "i": "іІιΙıɩ", "j": "јЈϳȷ", "k": "КκΚ", "l": "ӏӀ", "m": "МΜ", "n": "Νո", "o": "оОοΟօՕ",
    "p": "рРρΡ", "q": "ԛԚ", "s": "ѕЅ", "t": "ТΤ", "u": "υս", "v": "νѵѴ", "w": "ԝԜѡ",
    "x": "хХχΧ", "y": "уУүҮγΥ", "z": "Ζ",
}  # fmt: skip
LOOK_ALIKES = {char: letter for letter, chars in PASSES_FOR.items() for char in chars}
# Small capitals, boxed and struck letters and invisible tags say in their names what they are.
LATIN_NAME = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL )?(\w)( WITH|$)")
STROKE = "\u0338"  # the accent that stands for the stroke of ø, đ or ł

HIDDEN = "\u200b"  # stands for any character that cannot be seen
# Unicode says to show nothing for these, as well as for its control and format characters.
BLANK = re.compile(
    "[\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
ACCENT = re.compile("[\u0300-\u036f]")
# Marks that a writer may leave out, by their names. The marks of Japanese, Thai or Hindi make a
# different word, so they stay.
OPTIONAL = re.compile(
    r"COMBINING (?!KATAKANA|DEVANAGARI|GRANTHA)|VARIATION|HEBREW|ARABIC|VEDIC"
    r"|DEVANAGARI (?:STRESS|GRAVE|ACUTE)|IDEOGRAPHIC|ZNAMENNY"
)
# Scripts that put no space after a word. Korean has spaces, but joins endings to its words.
UNSPACED = re.compile(
    r"CJK|(?:VERTICAL )?IDEOGRAPHIC (?:ITER|NUMBER)|HIRAGANA|HENTAIGANA|KATAKANA|HANGUL"
    r"|THAI|LAO|KHMER|MYANMAR|TAI (?:LE|THAM|VIET)|NEW TAI LUE|AHOM"
)

# Python's patterns cannot ask for a script or a mark, so they read a text's shape, in which each
# character is one of these:
#   l  a to z          w  any other letter   u  a letter of an unspaced script   j  a Korean vowel
#   a  an accent       m  any other mark     n  a mark of an unspaced script        or last sound
#   d  a digit         s  a sign             h  hidden                           -  a space or dash
PIECE = re.compile(
    r"""( [lwm][lwma]* | d[da]* | [unjs][amnj]* )    # a word, a number, or one syllable or sign,
        ( h++ (?=[lwmdunj_]) )?                      # which may not really end here""",
    re.VERBOSE,
)
MARKS = re.compile(r"(?<=l)a*+[mn][amn]*|aa+")  # stray marks on a Latin letter, or stacked accents

Piece = tuple[str, bool]  # its text, and whether a hidden character joins it to the next one


def pieces(text: str, as_latin: bool, accents: str, longest: int) -> Iterator[list[Piece]]:
    """The pieces of a text, a step at a time. With `as_latin`, look-alikes are read as Latin.

    Only the given `accents` are kept. A piece of over `longest` characters may lose its middle.
    """
    unfinished = ""
    for at in range(0, len(text), STEP):
        plain = unfinished + spelled(text[at : at + STEP], as_latin, accents)
        shaped = shape(plain)
        if any(mark in shaped for mark in "amn"):
            shaped = shape(plain := tidy(plain))
        found = list(PIECE.finditer(shaped))
        unfinished = ""
        if at + STEP < len(text) and found and not plain[found[-1].end() :].strip(HIDDEN):
            start, end = found.pop().span()
            last = plain[start : end + 1]
            unfinished = last[:longest] + last[longest:][-2 - len(accents) :]
        yield [(plain[each.start() : each.end(1)], bool(each[2])) for each in found]


def readings(text: str) -> set[str]:
    """A short text in plain lower case: as it is written, and with look-alikes read as Latin."""
    return {tidy(spelled(text, as_latin, accents="")) for as_latin in (False, True)}


def spelled(text: str, as_latin: bool, accents: str) -> str:
    if text.isascii() and text.isprintable():
        return text.lower()
    # A character at a time: `normalize` takes quadratic time on a long run of accents.
    table = {ord(char): plain(char, as_latin) for char in set(text)}
    text, marks = text.translate(table), set(ACCENT.findall("".join(table.values())))
    for mark in marks - set(accents):
        text = text.replace(mark, "")
    return text


def tidy(text: str) -> str:
    """Leave on each letter only its accents, once each."""
    if text.isascii():
        return text
    parts, done = [], 0
    for marks in MARKS.finditer(shape(text)):
        parts += [text[done : marks.start()], *set(ACCENT.findall(text, *marks.span()))]
        done = marks.end()
    return "".join([*parts, text[done:]])


def shape(text: str) -> str:
    return text.translate({ord(char): shape_of(char) for char in set(text)})


@lru_cache(maxsize=16_384)
def shape_of(char: str) -> str:
    category = unicodedata.category(char)
    if char in (HIDDEN, "_"):
        return "h" if char == HIDDEN else "_"
    if char.isspace() or category == "Pd":
        return "-"
    if category[0] not in "LM":
        return "d" if category == "Nd" else "s"
    if ACCENT.match(char):
        return "a"
    if "\u1160" <= char <= "\u11ff":
        return "j"
    if UNSPACED.match(unicodedata.name(char, "")):
        return "n" if category[0] == "M" else "u"
    return "m" if category[0] == "M" else "l" if char.isascii() else "w"


@lru_cache(maxsize=16_384)
def plain(char: str, as_latin: bool) -> str:
    if char in "‘’ʼ":
        return "'"
    parts = unicodedata.normalize("NFKD", char)
    if len(parts) > 1 and unicodedata.category(char) == "So":
        parts = f" {parts} "  # the letters of a trade mark sign are no part of the word before
    if char == "İ" or "\u0370" <= parts[0] <= "\u03ff":
        parts = ACCENT.sub(
            "", parts
        )  # the dot belongs to the i, and Greek capitals have no accents
    if as_latin:
        parts = LOOK_ALIKES.get(char) or "".join(map(latin, parts))
        if unicodedata.category(char) == "Cf" and parts.isalpha():
            parts = HIDDEN + parts + HIDDEN
    return "".join(map(visible, parts))


def latin(char: str) -> str:
    named = LATIN_NAME.search(unicodedata.name(char, ""))
    return named[1] + STROKE * bool(named[2]) if named else LOOK_ALIKES.get(char, char)


def visible(char: str) -> str:
    category = unicodedata.category(char)
    if ACCENT.match(char):
        return char
    if char in "\xad\u0640":  # the soft hyphen and the Arabic stretch
        return ""
    if category[0] == "M" and OPTIONAL.match(unicodedata.name(char, "")):
        return ""
    if category in ("Cc", "Cf") or BLANK.match(char):
        return char if char in "\t\n\v\f\r\x85" else HIDDEN
    return char.casefold()
