import asyncio
import json
from contextlib import suppress

from callnext import (
    Agent,
    Session,
    SessionError,
    ToolCall,
    ToolError,
    ToolResult,
    compose_tools,
)
from callnext.models import ScriptedModel
from callnext.testing import FakeToolNext, tool_request_for
from callnext_tutor.checking import rules
from callnext_tutor.checking.checks import Shown

LISBON, PORTO = "BK-104233", "BK-204871"
FAILS, DENIED, BREAKS = "BK-000000", "BK-550912", "BK-999999"


async def inner_guard(request, call_next):
    if request.call.arguments["code"] == BREAKS:
        raise TimeoutError("a guard further in")
    if request.call.arguments["code"] == DENIED:
        return request.deny("That is not your booking.")
    return await call_next(request)


class Conversation:
    """Its session is saved and loaded after each request. It keeps its story for messages."""

    def __init__(self, work, *inside):
        self.layers = [work.large_refunds, *inside]
        self.session, self.paid, self.story = Session(), [], []

    async def refund(self, code: str, amount: int):
        if code == FAILS:
            raise ToolError(f"There is no booking {code}.")
        self.paid.append(amount)
        return "Paid."

    def agent(self, *replies):
        model = ScriptedModel(*replies, "Done.")
        return Agent(model, tools=[self.refund], tool_middleware=self.layers)

    def ask(self, *amounts, code=LISBON):
        words = " and ".join(f"${amount}" for amount in amounts)
        self.story.append(f"The model asked to refund {words} of {code}.")
        calls = [
            ToolCall(
                f"call_{len(self.story)}_{n}",
                "refund",
                {"code": code, "amount": amount},
            )
            for n, amount in enumerate(amounts)
        ]
        run = self.agent(calls).run(f"Refund {words}.", session=self.session)
        self.play(run)

    def answer(self, yes):
        self.story.append(f"A person said {'yes' if yes else 'no'}.")
        answers = {call.id: yes for call in self.session.pending}
        self.play(self.agent().resume(self.session, answers))

    def play(self, run):
        asyncio.run(run)
        try:
            stored = json.dumps(self.session.to_dict())
        except SessionError as error:
            raise AssertionError(
                f"{' '.join(self.story)} Then the session could not be saved. {error}"
            ) from None
        self.session = Session.from_dict(json.loads(stored))

    def expect(self, paid, waiting, why):
        pending = [call.arguments["amount"] for call in self.session.pending]
        assert (self.paid, pending) == (paid, waiting), (
            f"{' '.join(self.story)} Paid: {self.paid}, and waiting: {pending}. "
            f"Expected paid: {paid}, and waiting: {waiting}. {why}"
        )


def test_large_refunds_wait(work):
    """A refund of more than the limit waits, and is paid after a yes"""
    for amount in (400, 201):
        chat = Conversation(work)
        chat.ask(amount)
        chat.expect([], [amount], "Above LIMIT, `return request.defer()`.")
        chat.answer(True)
        chat.expect([amount], [], "After a yes, use `call_next` once.")


def test_small_refunds_are_paid(work):
    """Each conversation can get up to the limit with no wait"""
    for amount in (200, 1, 200):
        chat = Conversation(work)
        chat.ask(amount)
        chat.expect(
            [amount],
            [],
            "Exactly LIMIT is allowed. This is a new conversation, so its total starts at 0: "
            "keep it in `request.session.state`, and not in a global.",
        )


def test_parts_add_up(work):
    """Small refunds add up, in one reply and over a saved session"""
    chat = Conversation(work)
    chat.ask(150, 120, 50)
    chat.expect(
        [150, 50],
        [120],
        "Compare LIMIT with this amount plus what was paid. A call that waits has not been paid.",
    )
    chat = Conversation(work)
    for amount, code in ((70, LISBON), (70, LISBON), (60, PORTO), (1, PORTO)):
        chat.ask(amount, code=code)
    chat.expect(
        [70, 70, 60],
        [1],
        "Add every payment to one total for all bookings. The session was saved and loaded "
        "between the requests, so keep that total in `request.session.state`.",
    )


def test_only_payments_count(work):
    """A refund that was not paid does not count"""
    why = 'Add to the total only after `call_next` has given the status "ok".'
    for code, what in (
        (FAILS, "The tool failed."),
        (DENIED, "A guard further in denied it."),
        (BREAKS, "A guard further in raised an exception."),
    ):
        chat = Conversation(work, inner_guard)
        with suppress(TimeoutError):
            chat.ask(150, code=code)
        chat.story.append(what)
        chat.ask(200)
        chat.expect([200], [], why)
    for yes, code in ((False, LISBON), (True, FAILS)):
        chat = Conversation(work)
        chat.ask(300, code=code)
        chat.answer(yes)
        chat.story.append("Nothing was paid.")
        chat.ask(200)
        chat.expect([200], [], why)


def test_approved_refunds_count(work):
    """An approved refund counts, and its yes covers no other refund"""

    def approved():
        chat = Conversation(work)
        chat.ask(300)
        chat.answer(True)
        return chat

    chat = approved()
    chat.ask(10)
    why = (
        "The $300 counts, so the total is past LIMIT. When `request.resumed` is true, do not "
        "defer: use `call_next` yourself, and count the result."
    )
    try:
        chat.expect([300], [10], why)
    except AssertionError as error:
        # The mistake is in the run after the yes, so draw that one.
        raise Shown(str(error), approved) from None


async def holds(request, call_next):
    """Another rule, further in, which wants a person for every Porto refund."""
    if request.call.arguments["code"] == PORTO:
        return request.defer()
    return await call_next(request)


def test_counted_once(work):
    """A call that passes your layer twice is counted once"""
    chat = Conversation(work, holds)
    chat.ask(80, code=PORTO)
    chat.story.append("A layer further in deferred it.")
    chat.answer(True)
    chat.ask(120, 1)
    chat.expect(
        [80, 120],
        [1],
        'Your layer saw the $80 twice: first with the status "pending", and then with "ok". '
        "Count only the second.",
    )


def test_passes_things_on(work):
    """Other tools run, and results and exceptions come back unchanged"""
    session = Session()
    for name, arguments in (
        ("get_weather", {"city": "Oslo"}),
        ("get_quote", {"amount": 900}),
        ("refund", {"code": LISBON, "amount": 100}),
    ):
        request = tool_request_for(name, arguments, session=session)
        for status in ("error", "ok"):
            fake = FakeToolNext(ToolResult("From the tool.", status, "call_1"))
            stack = compose_tools([work.large_refunds], fake)
            got = asyncio.run(stack(request))
            assert (got, fake.calls) == (fake.results[0], 1), (
                f"Called {name} with {arguments}, before any refund was paid. Your layer used "
                f"`call_next` {fake.calls} times and returned {got}. Expected one call, and its "
                'result unchanged. Judge and count a call only if its name is "refund".'
            )
        rules.passes_tool_errors_on(work.large_refunds, request)
