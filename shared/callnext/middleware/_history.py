"""Where a conversation can be cut, and what is left of it then."""

from bisect import bisect
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from ..messages import Message, this_turn
from ..request import Request
from ..usage import estimate_tokens

DROPPED = "[Earlier messages were removed to save space.]"
LONG_TASK = Message("user", "[The first message was removed to save space.]")
SHORTEST_SUMMARY, LONGEST_SUMMARY = 32, 4096  # in tokens; providers reject a cap far outside


class History:
    """A request's conversation, and the places where it can be cut. A cut is an index of `chat`."""

    def __init__(self, request: Request, max_tokens: int) -> None:
        self.request, self.max_tokens = request, max_tokens
        self.system = [message for message in request.messages if message.role == "system"]
        self.chat = chat = [message for message in request.messages if message.role != "system"]
        # Never between a question and its first reply, nor between a call and its results.
        pairs = enumerate(pairwise(message.role for message in chat), 1)
        self.cuts = [0, *(at for at, (left, right) in pairs if left != "user" and right != "tool")]
        self.turn = this_turn(chat)
        spare = max_tokens - estimate_tokens(self.system, request.tools)
        self.task = self._first_sent()
        if self.task == self.turn:
            self.turn = []
        elif not self._has_room_for_the_task(spare):
            self.task = []
        opening = estimate_tokens(self._opening(len(chat)))
        self.summary_tokens = min(max((spare - opening) // 4, SHORTEST_SUMMARY), LONGEST_SUMMARY)
        self.stretch_tokens = max_tokens - opening - 2 * self.summary_tokens
        self.room = spare - opening - estimate_tokens(chat[at] for at in self.turn)

    def dropped(self, note: str = "", earliest: int = 0) -> Request:
        """The request with as much left out as must be. `note` sums up the chat to `earliest`."""
        note = f"{note} {DROPPED}".strip()
        room = self.room - estimate_tokens([Message("assistant", note)])
        short = self.shortened(max(self.cut_leaving(room), earliest), note)
        return short if self.fits(short) or not earliest else self.dropped()

    def fits(self, request: Request) -> bool:
        return estimate_tokens(request.messages, request.tools) <= self.max_tokens

    def cut_leaving(self, tokens: int) -> int:
        """The earliest cut that leaves at most `tokens`, besides what is always kept."""
        for end, start in pairwise([len(self.chat), *reversed(self.cuts)]):
            loose = (at for at in range(start, end) if at not in self.task and at not in self.turn)
            tokens -= estimate_tokens(self.chat[at] for at in loose)
            if tokens < 0:
                return min(end, self.cuts[-1])
        return 0

    def stretch_end(self, cut: int, goal: int) -> int:
        """How far from `cut` towards `goal` one summary request can reach."""
        tokens, start = self.stretch_tokens, cut
        while start < goal:
            end = self.cuts[bisect(self.cuts, start)]
            tokens -= estimate_tokens(self.chat[start:end])
            if tokens < 0 and start > cut:
                break
            start = end
        return start

    def retold(self, cut: int, note: str, end: int | None = None) -> list[Message]:
        """The chat up to `end`, with `note` in place of what can go before `cut`."""
        if cut == 0:
            return self.chat[:end]
        task = self._opening(cut)
        first, *rest = [self.chat[at] for at in self.turn if at < cut] + self.chat[cut:end]
        # The assistant speaks the note. Any other role would join the task to `request.text`,
        # and lend authority to whatever a fetched page put in the summary.
        if first.role == "assistant":
            return [*task, replace(first, text=f"{note}\n\n{first.text}".strip()), *rest]
        return [*task, Message("assistant", note), first, *rest]

    def shortened(self, cut: int, note: str) -> Request:
        if cut == 0:
            return self.request
        return self.request.replace(messages=[*self.system, *self.retold(cut, note)])

    def _opening(self, cut: int) -> list[Message]:
        """The task, or a message in its place, since some providers want the user to start."""
        return [self.chat[at] for at in self.task if at < cut] if self.task else [LONG_TASK]

    def _first_sent(self) -> list[int]:
        """Where the first unbroken row of user messages stands."""
        places = dropwhile(lambda at: self.chat[at].role != "user", range(len(self.chat)))
        return list(takewhile(lambda at: self.chat[at].role == "user", places))

    def _has_room_for_the_task(self, spare: int) -> bool:
        """The latest turns matter more. The task may take half of the room at most."""
        task = estimate_tokens(self.chat[at] for at in self.task)
        before = this_turn(self.chat[: self.turn[0]])
        start = before[0] if before and before != self.task else self.task[-1] + 1
        latest = estimate_tokens(
            [*self.chat[start : self.turn[-1] + 1], Message("assistant", DROPPED)]
        )
        crowds_out = 2 * task > spare or latest <= spare < task + latest
        return not crowds_out or task <= SHORTEST_SUMMARY
