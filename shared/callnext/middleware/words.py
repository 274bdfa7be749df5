"""Refuse a request that holds a listed word or phrase, however it is dressed up."""

import asyncio
import logging
import re
from collections.abc import Iterable

from .._names import built_in
from ..messages import Refusal, Updates
from ..request import Layer, Next, Request
from .spelling import ACCENT, HIDDEN, STEP, pieces, plain

log = logging.getLogger(__name__)

LONGEST_ENTRY = 200  # every beginning of an entry is stored, and that must stay small
ALL_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
LETTER = re.compile(rf"\S{ACCENT.pattern}*")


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
    and Greek look-alikes in the text make no difference, so "resume" also stops "résumé". But an
    entry's own accents must be there: "göt" does not stop "got". Greek accents and the vowel
    points of Hebrew and Arabic are often left out, so they never count.

    A respelling such as "s3cret" or "s e c r e t" gets through, and so does a synonym. Earlier
    turns, tool results and the reply are not read.

    An entry has at most 200 characters. Time grows with the text and not with the list,
    and other runs go on while a long text is read.
    With `log_only`, nothing is refused, and a warning gives the entry's index in the list.
    """
    listed = WordList(words)

    async def block_words(request: Request, call_next: Next) -> Updates:
        if (index := await listed.find(request.text)) is not None:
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
        # Under each entry without its accents: its spellings, and their indexes in the list.
        self.entries: dict[str, dict[str, int]] = {}
        for index, word in enumerate(words):
            if not isinstance(word, str):
                raise TypeError(f"block_words: entry {index} must be a str.")
            if len(word) > LONGEST_ENTRY:
                raise ValueError(f"block_words: entry {index} is over {LONGEST_ENTRY} characters.")
            for spelling in spellings(word):
                if not spelling:
                    raise ValueError(f"block_words: entry {index} is blank. Take it out.")
                self.entries.setdefault(bare(spelling), {}).setdefault(spelling, index)
        if not self.entries:
            raise ValueError("block_words needs at least one word.")
        self.beginnings = {entry[:n] for entry in self.entries for n in range(1, len(entry) + 1)}
        spelled = "".join(spelling for each in self.entries.values() for spelling in each)
        self.accents = "".join(set(ACCENT.findall(spelled)))
        self.longest = (max(map(len, self.entries)) + 1) * (len(self.accents) + 1)

    async def find(self, text: str) -> int | None:
        """The index of an entry that is in the text, or None."""
        index = await self.search(text, as_latin=False)
        if index is None and await has_look_alikes(text):
            return await self.search(text, as_latin=True)
        return index

    async def search(self, text: str, as_latin: bool) -> int | None:
        begun = [""]  # the ways in which an entry could have begun before this piece
        for step in pieces(text, as_latin, self.accents, self.longest):
            for piece, joined in step:
                if len(begun) == 1 and not self.accents and piece not in self.beginnings:
                    continue  # the usual case: no entry has begun, and none begins here
                starts, begun = begun, [""]
                for start in starts:
                    so_far = start + piece
                    key = bare(so_far) if self.accents else so_far
                    if key not in self.beginnings:
                        continue
                    for spelling, index in self.entries.get(key, {}).items():
                        if has_accents_of(spelling, so_far):
                            return index
                    begun.append(so_far + " ")
                    if joined:  # the hidden character may stand for a space, or split a word
                        begun.append(so_far)
            if len(text) > STEP:
                await asyncio.sleep(0)
        return None


def spellings(entry: str) -> set[str]:
    """Some letters have a look-alike in one case only, so an entry is read in both."""
    ways = [(entry.lower(), False)]
    if not entry.isascii():
        entry = entry.replace("İ", "I")
        ways = [(text, latin) for text in (entry.lower(), entry.upper()) for latin in (False, True)]
    found = set()
    for text, as_latin in ways:
        seen = "".join(plain(char, as_latin) for char in text).replace(HIDDEN, "")
        steps = pieces(seen, False, ALL_ACCENTS, len(seen))
        found.add(" ".join(piece for step in steps for piece, _ in step))
    return found


async def has_look_alikes(text: str) -> bool:
    """Whether the text reads differently as Latin."""
    if text.isascii():
        return False
    for at in range(0, len(text), STEP):
        if any(plain(char, True) != plain(char, False) for char in set(text[at : at + STEP])):
            return True
        if len(text) > STEP:
            await asyncio.sleep(0)
    return False


def bare(text: str) -> str:
    return text if text.isascii() else ACCENT.sub("", text)


def has_accents_of(entry: str, text: str) -> bool:
    letters = zip(LETTER.findall(entry), LETTER.findall(text), strict=True)
    return all(set(wanted) <= set(written) for wanted, written in letters)
