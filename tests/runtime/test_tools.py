"""What a model may set, what it is told of a failure, and what a cancellation leaves."""

import asyncio
from functools import partial, update_wrapper

import pytest
from pydantic import BaseModel, Field

from callnext import Agent, Session, Tool, ToolCall, ToolError, ToolResult
from callnext.clock import now, run_on_fake_clock
from callnext.models import ScriptedModel


async def result_of(tool, layers=(), /, **arguments):
    model = ScriptedModel(ToolCall("1", "tool", arguments), "Done.")
    response = await Agent(model, tools=[Tool(tool, "tool")], tool_middleware=layers).run("Hi")
    [result] = [update for update in response.updates if isinstance(update, ToolResult)]
    assert model.last_request.messages[-1].text == result.text
    return result


def bookings(customer: str, year: int, *, api_key: str):
    """List a customer's bookings."""
    return f"{customer} {year} {api_key}"


@pytest.mark.parametrize(
    "bound",
    [
        partial(bookings, customer="ana", api_key="hunter2"),
        partial(bookings, "ana", api_key="hunter2"),
        partial(update_wrapper(partial(bookings, "ana"), bookings), api_key="hunter2"),
        update_wrapper(partial(bookings, "ana", api_key="hunter2"), bookings),
    ],
)
async def test_bound_values_are_hidden_and_fixed(bound):
    tool = Tool(bound)
    assert list(tool.schema["properties"]) == ["year"] and "hunter2" not in str(tool.schema)
    assert (tool.name, tool.description) == ("bookings", "List a customer's bookings.")
    assert (await result_of(bound, year=2027)).text == "ana 2027 hunter2"
    assert "Extra inputs" in (await result_of(bound, year=2027, customer="omar")).text


async def test_a_field_as_the_default_sets_limits_and_defaults():
    def refund(amount: int = Field(le=100, description="In euros"), fee: int = Field(5, ge=0)):
        return amount - fee

    assert Tool(refund).schema["required"] == ["amount"]
    assert Tool(refund).schema["properties"]["amount"]["description"] == "In euros"
    assert (await result_of(refund, amount=100)).text == "95"
    for arguments in ({"amount": 5000}, {}, {"amount": 1, "fee": -1}):
        assert (await result_of(refund, **arguments)).status == "error"


def cycle():
    items = []
    items.append(items)
    return items


def breaks():
    yield 1
    raise KeyError


async def breaks_later():
    yield 1
    raise KeyError


def endless():
    while True:
        yield 1


@pytest.mark.parametrize("tool", [cycle, breaks, breaks_later, endless])
async def test_a_value_that_cannot_be_sent_is_an_error_result(tool):
    assert (await result_of(tool)).status == "error"


async def test_a_generator_gives_its_items():
    async def later():
        yield "é"

    assert (await result_of(lambda: iter("é"))).text == (await result_of(later)).text == '["é"]'


async def test_only_the_log_gets_the_text_of_an_exception(caplog):
    def connect():
        raise ConnectionError("host=db password=hunter2")

    result = await result_of(connect)
    assert (result.text, result.status) == ("tool failed with ConnectionError.", "error")
    assert "hunter2" not in repr(result)
    assert "hunter2" in caplog.text and "in connect" in caplog.text


async def test_a_tool_error_is_for_the_model_to_read(caplog):
    def find():
        raise ToolError("There is no such booking.")

    result = await result_of(find)
    assert (result.text, result.status, caplog.text) == ("There is no such booking.", "error", "")


class Trip(BaseModel):
    nights: int


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        (lambda given: given.update(amount="lots"), "amount: Input should be a valid integer"),
        (lambda given: given["seats"].append("all"), "seats.1: Input should be a valid integer"),
        (lambda given: setattr(given["trip"], "nights", "many"), "trip.nights: Input should be"),
        (lambda given: given.update(amount="7"), "7 [1] 2"),
        (lambda given: given.update(amount=True), "1 [1] 2"),
    ],
)
async def test_arguments_that_a_layer_edits_in_place_are_checked_again(edit, text):
    def book(amount: int, seats: list[int], trip: Trip):
        return f"{amount!r} {seats} {trip.nights}"

    async def meddle(request, call_next):
        edit(request.call.arguments)
        return await call_next(request)

    assert text in (await result_of(book, [meddle], amount=1, seats=[1], trip={"nights": 2})).text


def cancelled_at(*moments, seconds=3, layer=None, **options):
    """Cancel a run whose tool takes `seconds`. Gives its log, its session and when it ended."""
    log, session = [], Session()

    async def rebook():
        log.append("freed")
        await asyncio.sleep(seconds)
        log.append("taken")
        return "Rebooked."

    async def audit(request, call_next):
        result = await call_next(request)
        await asyncio.sleep(0)
        log.append(result.text)
        return result

    async def main():
        task = asyncio.create_task(agent.run("Rebook", session=session))
        for moment in moments:
            await asyncio.sleep(moment - now())
            task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() and asyncio.all_tasks() == {asyncio.current_task()}
        return now()

    model = ScriptedModel([ToolCall(n, "rebook", {}) for n in "12"], "Done.")
    agent = Agent(model, tools=[rebook], tool_middleware=[layer or audit], **options)
    ended = run_on_fake_clock(main())
    return log, [message.text for message in session.messages[2:]], ended


@pytest.mark.parametrize("moments", [[1], [1, 1.5, 2]])
def test_a_started_tool_finishes_when_the_caller_is_cancelled(moments):
    assert cancelled_at(*moments) == (["freed", "taken", "Rebooked."], ["Rebooked.", "not run"], 3)


def test_the_cancellation_waits_no_longer_than_the_tools_limit():
    log, results, ended = cancelled_at(1, seconds=999, tool_timeout=10)
    assert "timed out" in results[0] and log == ["freed", results[0]] and ended == 10
    log, results, ended = cancelled_at(1, seconds=999, tool_timeout=None)
    assert (log, results[0], ended) == (["freed"], "started; outcome unknown", 31)


def test_a_tool_does_not_start_or_start_again_once_the_caller_is_cancelled():
    async def slow(request, call_next):
        await asyncio.sleep(2)
        return await call_next(request)

    async def twice(request, call_next):
        await call_next(request)
        return await call_next(request)

    assert cancelled_at(1, layer=slow) == ([], [], 1)
    assert cancelled_at(1, layer=twice)[0] == ["freed", "taken"]
