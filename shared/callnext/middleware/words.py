"""Refuse a request that holds a listed word or phrase, however it is dressed up."""

import logging
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from .._names import built_in
from ..messages import Refusal, Updates
from ..request import Layer, Next, Request

log = logging.getLogger(__name__)

LONGEST_ENTRY = 200  # every beginning of an entry is stored, and that must stay small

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
LATIN_NAME = regex.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL )?(\w)(?: WITH|$)")

HIDDEN = "\u200b"  # stands for any character that cannot be seen
INVISIBLE = regex.compile(r"(?!\s)[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]")
# Accents, optional vowel points, the soft hyphen and the Arabic stretch. The marks of Japanese,
# Thai or Hindi make a different word, so they stay.
DECORATION = regex.compile(
    r"(?V1)[[\p{M}&&[\p{Inherited}\p{Cyrillic}\p{Hebrew}\p{Arabic}]--[\u3099\u309a]]\xad\u0640]"
)
# Scripts that put no space after a word. Korean has spaces, but joins endings to its words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Line_Break=Complex_Context}]"
PIECE = regex.compile(
    rf"""(?V1x)
    (   [[\p{{L}}\p{{M}}]--{UNSPACED}]+                 # a word,
      | \d+                                             # a number,
      | [^\s\p{{Pd}}_{HIDDEN}][\p{{M}}\u1160-\u11ff]*   # or one syllable or sign
    )
    ({HIDDEN}++(?=\w))?                                 # which may not really end here
    """
)
STRAY_MARKS = regex.compile(r"(?<=[a-z])\p{M}+")


def block_words(
    words: Iterable[str],
    *,
    refusal: str = "Sorry, I cannot help with that request.",
    log_only: bool = False,
) -> Layer:
    """Refuse a turn in which the user wrote one of these words or phrases. For the run seam.

    Only whole words count: "secret" stops "top-secret" and "secret42", but not "secrets" or
    "secretary". The words of a phrase may be parted by any white space, dash or underscore.
    Other signs must match, so "C++" does not stop "C". In Chinese, Japanese, Korean, Thai and
    scripts like them, an entry matches anywhere, even inside a longer word.

    Case, accents, invisible characters, full-width or styled letters and the common Cyrillic
    and Greek look-alikes make no difference, so "résumé" also stops "resume". A respelling
    such as "s3cret" or "s e c r e t" gets through, and so does a synonym. Earlier turns, tool
    results and the reply are not read.

    An entry has at most 200 characters. Time grows with the text and not with the list.
    With `log_only`, nothing is refused, and a warning gives the entry's index in the list.
    """
    listed = WordList(words)

    async def block_words(request: Request, call_next: Next) -> Updates:
        if (index := listed.find(request.text)) is not None:
            if not log_only:
                yield Refusal(refusal)
                return
            log.warning("block_words would have refused a request, for entry %d.", index)
        async for update in call_next(request):
            yield update

    return built_in(block_words, "run")


class WordList:
    """Entries as their pieces with a space between, so that a search is a few look-ups a word."""

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise TypeError('block_words takes a list: block_words(["password", "top secret"]).')
        self.entries: dict[str, int] = {}
        for index, word in enumerate(words):
            if not isinstance(word, str):
                raise TypeError(f"block_words: entry {index} must be a str.")
            if len(word) > LONGEST_ENTRY:
                raise ValueError(f"block_words: entry {index} is over {LONGEST_ENTRY} characters.")
            # Some letters have a look-alike in one case only.
            for reading in readings(word.lower()) | readings(word.upper()):
                pieces = [piece for piece, _ in PIECE.findall(reading.replace(HIDDEN, ""))]
                if not pieces:
                    raise ValueError(f"block_words: entry {index} is blank. Take it out.")
                self.entries.setdefault(" ".join(pieces), index)
        if not self.entries:
            raise ValueError("block_words needs at least one word.")
        self.beginnings = {entry[:n] for entry in self.entries for n in range(1, len(entry) + 1)}

    def find(self, text: str) -> int | None:
        """The index of an entry that is in the text, or None."""
        for reading in readings(text):
            begun = [""]  # the ways in which an entry could have begun before this piece
            for match in PIECE.finditer(reading):
                piece, hidden = match.groups()
                starts, begun = begun, [""]
                for start in starts:
                    if (so_far := start + piece) in self.beginnings:
                        if so_far in self.entries:
                            return self.entries[so_far]
                        begun.append(so_far + " ")
                        if hidden:  # it may stand for a space, or split a word
                            begun.append(so_far)
        return None


def readings(text: str) -> set[str]:
    """The text in plain lower case: as it is written, and with look-alikes read as Latin."""
    if text.isascii() and text.isprintable():
        return {text.lower()}
    # A character at a time: `normalize` takes quadratic time on a long run of accents.
    chars = set(text)
    tables = ({ord(char): plain(char, as_latin) for char in chars} for as_latin in (False, True))
    return {STRAY_MARKS.sub("", text.translate(table)) for table in tables}


@lru_cache(maxsize=16_384)
def plain(char: str, as_latin: bool) -> str:
    if char in "‘’ʼ":
        return "'"
    parts = unicodedata.normalize("NFKD", char)
    if len(parts) > 1 and unicodedata.category(char) == "So":
        parts = f" {parts} "  # the letters of a trade mark sign are no part of the word before
    if as_latin:
        parts = LOOK_ALIKES.get(char) or "".join(map(latin, parts))
        if unicodedata.category(char) == "Cf" and parts.isalpha():
            parts = HIDDEN + parts + HIDDEN
    return INVISIBLE.sub(HIDDEN, DECORATION.sub("", parts)).casefold()


def latin(char: str) -> str:
    named = LATIN_NAME.search(unicodedata.name(char, ""))
    return named[1] if named else LOOK_ALIKES.get(char, char)
