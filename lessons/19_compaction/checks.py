import asyncio

from callnext import Agent, Hooks, Message, Session, ToolCall
from callnext.models import ScriptedModel
from callnext.testing import FakeNext


def exchange(name, calls=0):
    ids = [f"{name}{n}" for n in range(calls)]
    asks = tuple(ToolCall(each, "look", {}) for each in ids)
    return [
        Message("user", f"ask-{name}"),
        *([Message("assistant", f"calls-{name}", asks)] if calls else []),
        *(Message("tool", f"result-{id}", tool_call_id=id) for id in ids),
        Message("assistant", f"answer-{name}"),
    ]


def texts(messages):
    return " ".join(message.text or "calls" for message in messages)


def run(work, count, history, model, prompt="ask-now", **options):
    hooks = Hooks(before_model_call=[work.keep_last(count)])
    agent = hooks.attach(Agent(model, **options))
    asyncio.run(agent.run(prompt, session=Session(list(history))))


def expect(work, count, history, kept, cause):
    run(work, count, history, model := FakeNext())
    now = Message("user", "ask-now")
    got = list(model.requests[0].messages)
    assert got == [*kept, now], (
        f"keep_last({count}) was given: {texts([*history, now])}\n"
        f"The model got: {texts(got)}\nExpected: {texts([*kept, now])}\n{cause}"
    )


def test_keeps_the_last_few(work):
    """Only the last exchanges reach the model"""
    a, b, c = (exchange(name) for name in "abc")
    cause = "The exchange being answered now counts as one, and there may be no system message. Assign what you keep to ctx.request.messages."
    for count, kept in ((2, c), (1, [])):
        expect(work, count, a + b + c, kept, cause)
    cause = "The very first message starts an exchange too. Before it, index -1 would be the last."
    expect(work, 3, a + b + c, b + c, cause)
    cause = "Equal messages can come twice, so keep positions, and do not use .index()."
    expect(work, 2, a + b + a, a, cause)


def test_short_history_is_untouched(work):
    """A short conversation goes out whole"""
    history = [Message("assistant", "welcome"), *exchange("a")]
    cause = "With no more exchanges than were asked for, change nothing."
    for count in (2, 3, 50):
        expect(work, count, history, history, cause)
    expect(work, 1, [], [], cause)


def test_calls_stay_with_results(work):
    """An exchange is kept with all its calls and results"""
    a, b, c = exchange("a", 2), exchange("b", 4), exchange("c", 1)
    cause = "Exchanges differ in length. Find where each starts, and cut only there."
    for count, kept in ((2, c), (3, b + c), (4, a + b + c)):
        expect(work, count, a + b + c, kept, cause)


def test_keeps_system_messages(work):
    """Every system message stays, once"""
    rules, more = Message("system", "rules"), Message("system", "more-rules")
    a, b = exchange("a"), exchange("b")
    history = [rules, *a, more, *b]
    cause = "Keep each system message from before the cut, in its order. Repeat or move none from after it."
    expect(work, 2, history, [rules, more, *b], cause)
    expect(work, 2, [rules, *a, *b, more], [rules, *b, more], cause)


def test_messages_in_a_row(work):
    """User messages in a row are one exchange"""
    b = [Message("user", "hello"), *exchange("b")]
    cause = "A user message starts an exchange only if the one before it is not the user's too."
    expect(work, 2, exchange("a") + b, b, cause)
    expect(work, 1, exchange("a") + b[:1], b[:1], cause)
    cause = "A run that was stopped can end on a tool's result. A user message after that starts an exchange too."
    expect(work, 1, exchange("a", 1)[:-1], [], cause)


def test_in_the_middle_of_a_run(work):
    """The exchange being answered now keeps its question and its results"""

    async def look():
        return "result-now"

    model = ScriptedModel(ToolCall("now", "look", {}), "Done.")
    run(work, 1, exchange("a"), model, tools=[look])
    got = texts(model.last_request.messages)
    assert got == "ask-now calls result-now", (
        f"With keep_last(1), the model called a tool. Its second call got: {got}\n"
        "Expected: ask-now calls result-now\nThe last message is not always the user's."
    )


def test_keeps_earlier_changes(work):
    """What an earlier hook did to the request stays done"""

    def hide(ctx):
        ctx.request.messages[-1] = Message("user", "hidden")

    hooks, model = (
        Hooks(before_model_call=[hide, work.keep_last(1)]),
        FakeNext(),
    )
    session = Session(exchange("a"))
    asyncio.run(hooks.attach(Agent(model)).run("secret", session=session))
    assert (got := texts(model.requests[0].messages)) == "hidden", (
        f'An earlier hook changed "secret" to "hidden". After keep_last(1), the model got: {got}\n'
        "Read ctx.request.messages. ctx.loop.messages lacks what other hooks did to this request."
    )
