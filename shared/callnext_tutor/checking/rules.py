"""Rules that any layer should keep. An exercise opts into those that its task states.

Each takes the learner's layer and a prompt that it lets through, and fails with a full message.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from typing import Any

from callnext import (
    Layer,
    Message,
    ModelError,
    Request,
    Response,
    Session,
    Text,
    ToolLayer,
    ToolRequest,
    Updates,
    Usage,
    collect,
    compose,
    compose_tools,
    name_of,
)
from callnext.clock import run_on_fake_clock
from callnext.testing import FakeNext, FakeToolNext, request_for

from ..trace.values import failure

WORDS = ("Let ", "me ", "look ", "that ", "up ", "for ", "you ", "now ")


def keeps_streaming(
    layer: Layer, prompt: str, reply: Sequence[str] = WORDS, behind: int = 0
) -> None:
    """Text goes out while the model is still writing, at most `behind` chunks late."""
    model = FakeNext(*reply, Usage(5, 5))

    async def when_each_text_left() -> list[int]:
        stream = compose([layer], model)(request_for(prompt))
        return [model.sent async for update in stream if isinstance(update, Text)]

    first = next(iter(run_on_fake_clock(when_each_text_left())), None)
    assert first is not None, f'Sent "{prompt}". None of the model\'s text came out.'
    assert first <= 1 + behind, (
        f'Sent "{prompt}". The model had sent {first} updates before the customer saw any text. '
        f"`{name_of(layer)}` should not collect the reply first. Yield from inside the loop."
    )


def lets_the_reader_leave(layer: Layer, prompt: str, reply: Sequence[str] = WORDS) -> None:
    """When the reader leaves after one update, the layer ends quietly and reads no further."""
    model = FakeNext(*reply, Usage(5, 5))

    async def leave() -> int:
        stream: Any = compose([layer], model)(request_for(prompt))
        async with aclosing(stream):
            await anext(stream, None)
            return model.sent

    story = f'Sent "{prompt}", and the customer left after the first update.'
    try:
        read = run_on_fake_clock(leave())
    except RuntimeError as error:
        if "ignored GeneratorExit" not in str(error):
            raise
        raise AssertionError(
            f"{story} `{name_of(layer)}` then yielded again, so Python raised RuntimeError. "
            "Nobody is there to read it. Is there a `yield` in a `finally` or a bare `except`?"
        ) from None
    assert model.sent == read, f"{story} `{name_of(layer)}` went on reading from the model."


def passes_errors_on(layer: Layer, prompt: str, before: Sequence[str] = WORDS[:1]) -> None:
    """The caller gets the very exception that came from further in."""
    for error in (ModelError("the provider is down"), KeyError("a bug further in")):
        stream = compose([layer], FakeNext(*before, error))(request_for(prompt))
        expect_error(error, collect(stream), f'Sent "{prompt}".', name_of(layer))


def passes_tool_errors_on(layer: ToolLayer, request: ToolRequest) -> None:
    """The same on the tool seam, where the exception is that of a guard further in."""
    error = TimeoutError("a guard further in")
    pending = compose_tools([layer], FakeToolNext(error))(request)
    expect_error(error, pending, f"Called {request.call.name}.", name_of(layer))


def expect_error(error: Exception, pending: Any, story: str, name: str) -> None:
    story += f" `call_next` raised {type(error).__name__}"
    try:
        run_on_fake_clock(pending)
    except Exception as got:
        if got is not error and got.__context__ is not error:
            raise  # a slip of its own, which is explained as one
        assert got is error, (
            f"{story}, but the caller got {failure(got)}. Outer layers decide what to do by the "
            "exception that they see, so pass it on as it came: a bare `raise` does that."
        )
    else:
        raise AssertionError(
            f"{story}, and `{name}` hid it. The caller now takes a failure for a success. "
            "If you catch an exception only to look at it, `raise` it again."
        )


def keeps_runs_apart(
    make_layer: Callable[[], Layer], replies: dict[str, Sequence[str]], **fields: Any
) -> None:
    """Customers who are served at the same time get what each would have got alone.

    `replies` gives the model's chunks for each prompt. `fields` are those of `request_for`.
    """

    async def model(request: Request) -> Updates:
        for chunk in request.run.state[model]:
            await asyncio.sleep(0)  # the other customer's run has its turn here
            yield Text(chunk)
        yield Usage(5, 5)

    async def serve(layer: Layer, prompt: str) -> Response:
        request = request_for(prompt, **fields)
        request.run.state[model] = replies[prompt]
        return await collect(compose([layer], model)(request))

    async def together(layer: Layer) -> list[Response]:
        return await asyncio.gather(*(serve(layer, prompt) for prompt in replies))

    alone = [run_on_fake_clock(serve(make_layer(), prompt)).text for prompt in replies]
    responses = run_on_fake_clock(together(make_layer()))
    for prompt, expected, got in zip(replies, alone, responses, strict=True):
        assert got.text == expected, (
            f'Sent "{prompt}" while another customer was being served. The reply was "{got.text}", '
            f'but alone it is "{expected}". One layer serves every customer, so keep what belongs '
            "to one run in a local variable, and not in a global or on `self`."
        )


def reads_this_turn(layer: Layer, refused: str, allowed: str) -> None:
    """An earlier message that would be refused does not count against a later, harmless one."""
    history = [Message("user", refused), Message("assistant", "I see.")]
    request = request_for(allowed, session=Session(history))
    response = run_on_fake_clock(collect(compose([layer], FakeNext())(request)))
    assert not response.refused, (
        f'Sent "{allowed}", in a conversation that began with "{refused}". It was refused. '
        "`request.messages` is the whole conversation. Read `request.text`, which is this turn."
    )
    history = [Message("user", allowed), Message("assistant", "I see.")]
    request = request_for(refused, session=Session(history))
    response = run_on_fake_clock(collect(compose([layer], FakeNext())(request)))
    assert response.refused, (
        f'Sent "{refused}", in a conversation that began with "{allowed}". It was let through. '
        "An earlier message says nothing about this one. Read `request.text`, which is this turn."
    )
