"""What a learner can change about a recorded run: the order of layers, and where text is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from callnext import Text, Updates, name_of
from callnext._streams import close

from ..output.messages import Job


@dataclass(frozen=True)
class Changes:
    order: tuple[str, ...] = ()
    chunk_size: int = 0
    cuts: tuple[int, ...] | None = None

    @classmethod
    def of(cls, job: Job) -> "Changes":
        cuts = None if job.cuts is None else tuple(job.cuts)
        return cls(tuple(job.order), max(job.chunk_size, 0), cuts)

    def reordered(self, layers: Sequence[Any]) -> Sequence[Any]:
        """Only the stack that has exactly these layers is changed."""
        names = list(map(name_of, layers))
        if sorted(names) != sorted(self.order):
            return layers
        left = list(zip(names, layers, strict=True))
        return [left.pop([name for name, _ in left].index(each))[1] for each in self.order]

    @property
    def recuts(self) -> bool:
        return bool(self.chunk_size) or self.cuts is not None

    def recut(self, reply: Updates) -> Updates:
        return self._recut(reply) if self.recuts else reply

    async def _recut(self, reply: Updates) -> Updates:
        text, failure = "", None
        try:
            async for update in reply:
                if isinstance(update, Text):
                    text += update.text
                    continue
                for piece in self.pieces(text):
                    yield piece
                text = ""
                yield update
        except Exception as error:
            failure = error  # the text before it goes out first, as it would have
        finally:
            await close([reply])
        for piece in self.pieces(text):
            yield piece
        if failure:
            raise failure

    def pieces(self, text: str) -> list[Text]:
        wanted = range(0, len(text), self.chunk_size) if self.cuts is None else self.cuts
        places = sorted({0, len(text), *(at for at in wanted if 0 < at < len(text))})
        return [Text(text[start:end]) for start, end in pairwise(places)]
