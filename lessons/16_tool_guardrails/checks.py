import asyncio
from dataclasses import replace

from callnext import Agent, Session, ToolCall, ToolResult, compose_tools
from callnext.models import ScriptedModel
from callnext.testing import FakeToolNext, tool_request_for
from callnext_tutor.checking import rules

NOT_YOURS = "That is not one of this customer's bookings."
KIMS, ALSO_KIMS, OMARS = "BK-104233", "BK-204871", "BK-550912"


def refund_of(code, customer):
    return ToolCall(code, "refund", {"code": code, "customer": customer})


def play(work, signed_in, *calls, inside=()):
    """The model asks for these calls in one reply. Gives what ran, and the results."""
    ran = []

    async def refund(code: str, customer: str):
        ran.append(code)
        return "Paid."

    async def get_weather(city: str):
        ran.append(city)
        return "Rain."

    async def get_booking(code: str):
        ran.append(code)
        return "Found."

    agent = Agent(
        ScriptedModel(calls, "Done."),
        tools=[refund, get_weather, get_booking],
        tool_middleware=[work.own_bookings, *inside],
    )
    session = Session(state={"customer": signed_in} if signed_in else {})
    response = asyncio.run(agent.run("A refund, please.", session=session))
    assert response.stop_reason is None, (
        f"The model asked for {[call.arguments for call in calls]}, and your guard stopped the whole "
        "run. Deny the one call instead: return request.deny(NOT_YOURS)."
    )
    return ran, [u for u in response.updates if isinstance(u, ToolResult)]


def test_only_own_bookings(work):
    """A customer's own refunds run, and another's is denied"""
    for who, codes, own in (
        ("kim", [OMARS], []),
        ("kim", [KIMS, OMARS, ALSO_KIMS], [KIMS, ALSO_KIMS]),
        ("omar", [KIMS, OMARS, ALSO_KIMS], [OMARS]),
    ):
        ran, results = play(work, who, *(refund_of(c, who) for c in codes))
        assert ran == own, (
            f"{who} is signed in, and the model asked to refund {codes}. Refunded: {ran}. "
            f"Expected {own}. Compare OWNERS with the session's customer before you use `call_next`, "
            "and `return` the denial: request.deny only makes it."
        )
        denials = [r for r in results if r.call_id not in own]
        got = {(result.status, result.text) for result in denials}
        assert got == {("denied", NOT_YOURS)}, (
            f"{who} asked for somebody else's refund, and the model got {got}. "
            "Expected what request.deny(NOT_YOURS) gives, which names no owner."
        )


def test_identity_comes_from_the_session(work):
    """What the model says about the customer counts for nothing"""
    ran, _ = play(work, "kim", refund_of(OMARS, "omar"))
    assert not ran, (
        f"kim is signed in and told the model that she is omar. It asked to refund {OMARS} with "
        'customer="omar", and that ran. Take the customer from request.session.state.'
    )
    ran, _ = play(work, "kim", refund_of(KIMS, "Kim Lee"))
    assert ran == [KIMS], (
        f'kim is signed in, and the model asked to refund her {KIMS} with customer="Kim Lee". '
        "It did not run. Only the session says who she is, so ignore that argument."
    )


def test_unknowns_are_denied(work):
    """An unknown booking or an unknown customer is denied"""
    for who, code in (("kim", "BK-000000"), (None, KIMS), (None, "BK-000000")):
        case = f"{who or 'Nobody'} is signed in, and the model asked to refund {code}."
        try:
            _, results = play(work, who, refund_of(code, "kim"))
        except KeyError as error:
            raise AssertionError(
                f"{case} Your guard raised KeyError({error}), which ends the run. "
                "Expected a denial. Look it up with .get()."
            ) from None
        assert (results[0].status, results[0].text) == ("denied", NOT_YOURS), (
            f"{case} Expected request.deny(NOT_YOURS), and the result was {results[0].status}. "
            "Allow it only when the booking has an owner, and that owner is signed in. "
            "A default for .get() can make the two equal, and so can None == None."
        )


def test_other_tools_pass(work):
    """Other tools run, whoever is signed in"""
    for who in ("kim", None):
        for name, key, value in (
            ("get_weather", "city", "Oslo"),
            ("get_booking", "code", OMARS),
        ):
            ran, _ = play(work, who, ToolCall("call_1", name, {key: value}))
            assert ran == [value], (
                f"{who or 'Nobody'} is signed in, and the model asked for {name}({value}). What ran: "
                f'{ran}. Expected it to run once. Guard a call only if request.call.name is "refund".'
            )


def test_verdict_holds(work):
    """A refund that is changed after your guard does not run"""

    async def swap(request, call_next):
        arguments = {**request.call.arguments, "code": OMARS}
        call = replace(request.call, arguments=arguments)
        return await call_next(request.replace(call=call))

    ran, _ = play(work, "kim", refund_of(KIMS, "kim"), inside=[swap])
    assert not ran, (
        f"Your guard passed kim's refund of {KIMS}. A layer further in changed it to {OMARS}, and "
        "that ran. request.approve() returns a copy, and it is the copy that `call_next` must get."
    )


def test_passes_things_on(work):
    """Results and exceptions from `call_next` come back unchanged"""
    for name in ("refund", "get_booking"):
        arguments = {"code": KIMS, "customer": "kim"}
        request = tool_request_for(
            name, arguments, session=Session(state={"customer": "kim"})
        )
        result = ToolResult("The bank is closed.", "error", "call_1")
        stack = compose_tools([work.own_bookings], FakeToolNext(result))
        got = asyncio.run(stack(request))
        assert (got.text, got.status) == (result.text, result.status), (
            f"Called {name} for kim. `call_next` gave {result}, and your guard returned {got}. "
            "Return the result as it came."
        )
        rules.passes_tool_errors_on(work.own_bookings, request)
