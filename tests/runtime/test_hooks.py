"""The nine hooks: when they fire, what they may change, and how they stop a run."""

import asyncio
from contextlib import aclosing
from dataclasses import replace

import pytest

from callnext import (
    Agent,
    Hooks,
    LayerError,
    Message,
    ModelError,
    Refusal,
    Session,
    Stop,
    Stopped,
    Text,
    ToolCall,
    ToolResult,
    Usage,
    name_of,
)
from callnext.hooks import HOOK_NAMES
from callnext.models.scripted import ScriptedModel, require_pairs
from callnext.testing import FakeNext


class Desk:
    """An agent that asks for two notes in one reply, then answers in two chunks."""

    def __init__(self, *replies, **options):
        self.ran, self.session = [], Session()
        calls = [ToolCall(f"c{n}", "note", {"words": [text]}) for n, text in enumerate("ab")]
        self.model = ScriptedModel(
            *replies or ([*calls, Usage(10, 1)], ["All done.", Usage(20, 2)])
        )
        self.agent = Agent(self.model, tools=[self.note], **options)

    async def note(self, words: list[str]):
        self.ran += words
        return 1 / len(words) and "noted"

    async def run(self, **hooks):
        return await Hooks(**hooks).attach(self.agent).run("Hi", session=self.session)


def everywhere(hook):
    return {name: [hook] for name in HOOK_NAMES}


def recorder():
    fired = []
    return fired, everywhere(lambda ctx: fired.append(ctx.hook))


ORDER = [
    "before_loop_begin",
    *["before_model_call", "after_model_response"],
    *["before_tool_execution", "after_tool_execution"] * 2,
    "after_loop_iteration",
    *["before_model_call", "on_stream_chunk", "on_stream_chunk", "after_model_response"],
    "after_loop_iteration",
    "after_loop_complete",
]


async def test_hooks_fire_in_the_same_order_collected_and_streamed():
    collected, hooks = recorder()
    assert (await Desk().run(**hooks)).text == "All done."
    streamed, hooks = recorder()
    async for _ in Hooks(**hooks).attach(Desk().agent).stream("Hi"):
        pass
    assert collected == streamed == ORDER


@pytest.mark.parametrize("name", sorted(set(ORDER)))
async def test_each_list_runs_first_to_last(name):
    seen = []

    async def second(ctx):
        seen.append(2)

    await Desk().run(**{name: [lambda ctx: seen.append(1), second]})
    assert seen == [1, 2] * ORDER.count(name)


async def test_hooks_that_only_watch_change_nothing():
    bare, watched = Desk(), Desk()
    response = await bare.agent.run("Hi", session=bare.session)
    assert await watched.run(**everywhere(lambda ctx: ctx.loop.messages)) == response
    assert watched.session.messages == bare.session.messages


async def test_what_each_context_holds():
    seen = {}
    await Desk().run(**everywhere(lambda ctx: seen.update({ctx.hook: ctx})))
    reply = seen["after_model_response"]
    assert (reply.reply.text, reply.reply.usage) == ("All done.", Usage(20, 2))
    assert (reply.loop.usage, reply.loop.iteration) == (Usage(30, 3), 2)
    assert reply.request.text == "Hi"
    assert seen["on_stream_chunk"].chunk == Text(" done.")
    assert seen["before_tool_execution"].tool_call.arguments == {"words": ["b"]}
    assert seen["after_tool_execution"].result == ToolResult("noted", call_id="c1")
    assert dict(seen["before_loop_begin"].loop.state) == {}
    end = seen["after_loop_complete"]
    assert (end.outcome, end.error, end.signal.is_set()) == ("done", None, False)
    assert end.loop.messages[-1] == Message("assistant", "All done.")
    said = r"no ctx\.deny in after_tool_execution\. ctx has .*tool_call, result"
    with pytest.raises(AttributeError, match=said):
        seen["after_tool_execution"].deny("too late")


async def test_an_outer_refusal_fires_no_hook():
    async def refuse(request, call_next):
        yield Refusal("No.")

    fired, hooks = recorder()
    assert (await Desk(middleware=[refuse]).run(**hooks)).refused
    assert fired == []


def test_each_list_is_a_layer_named_for_its_hooks():
    def guard(ctx): ...

    agent = Hooks(before_tool_execution=guard, before_model_call=[guard, print], max_tokens=99)
    agent = agent.attach(Desk().agent)
    assert list(map(name_of, agent.tool_middleware)) == ["before_tool_execution: guard"]
    assert list(map(name_of, agent.model_middleware)) == [
        "compact",
        "before_model_call: guard, print",
    ]


async def test_overlapping_runs_share_no_state_and_no_signal():
    async def remember(ctx):
        ctx.loop.state["prompt"] = ctx.loop.messages[-1].text
        await asyncio.sleep(0)
        if int(ctx.loop.state["prompt"]) % 2:
            ctx.stop(ctx.loop.state["prompt"])

    async def check(ctx):
        assert ctx.signal.is_set() == bool(int(ctx.loop.state["prompt"]) % 2)

    agent = Hooks(before_loop_begin=[remember], after_loop_complete=[check]).attach(
        Agent(FakeNext())
    )
    responses = await asyncio.gather(*(agent.run(str(n)) for n in range(200)))
    assert [r.stop_reason for r in responses] == [str(n) if n % 2 else None for n in range(200)]


async def test_session_state_outlives_the_run():
    def count(ctx):
        ctx.session.state["runs"] = ctx.session.state.get("runs", 0) + 1

    desk = Desk("Hello.")
    await desk.run(before_loop_begin=[count])
    await desk.run(before_loop_begin=[count])
    assert desk.session.state == {"runs": 2}


# Stopping


@pytest.mark.parametrize("at", range(len(ORDER)))
@pytest.mark.parametrize("raising", [False, True])
async def test_a_stop_anywhere_ends_the_run_and_leaves_a_valid_session(at, raising):
    desk, fired, after, ends = Desk(), [], [], []

    def hook(ctx):
        fired.append(ctx.hook)
        if len(fired) == at + 1:
            if raising:
                raise Stop("enough")
            ctx.stop("enough")
            assert ctx.signal.is_set()

    hooks = {name: [hook, lambda ctx: after.append(len(fired))] for name in HOOK_NAMES}
    hooks["after_loop_complete"].insert(0, ends.append)
    response = await desk.run(**hooks)

    before = ORDER[:at]
    assert [u for u in response.updates if isinstance(u, Stopped)] == [Stopped("enough")]
    assert fired == [*ORDER[:-1][: at + 1], "after_loop_complete"]
    assert at + 1 not in after, "the rest of the list must be skipped"
    assert desk.model.calls == before.count("before_model_call")
    assert len(desk.ran) == before.count("before_tool_execution")
    assert response.text == "".join(["All", " done."][: before.count("on_stream_chunk")])
    [end] = ends
    assert end.outcome == ("done" if at == len(ORDER) - 1 else "stopped")
    require_pairs(end.loop.messages)
    assert (await Agent(ScriptedModel("Yes.")).run("Go on", session=desk.session)).text == "Yes."


async def test_a_stop_after_a_tool_withholds_its_result():
    desk = Desk()
    await desk.run(after_tool_execution=[lambda ctx: ctx.stop("a secret")])
    assert [m.text for m in desk.session.messages[2:]] == ["ran; result withheld", "not run"]


async def test_the_iteration_cap_closes_the_run_like_any_stop():
    ends, desk = [], Desk(ToolCall("c", "note", {"words": ["a"]}), max_iterations=2)
    await desk.run(after_loop_complete=[ends.append])
    assert [(end.outcome, end.signal.is_set()) for end in ends] == [("stopped", True)]
    require_pairs(desk.session.messages)


async def test_an_outer_layer_cannot_undo_a_stop():
    async def forgive(request, call_next):
        try:
            return await call_next(request)
        except Stop:
            return ToolResult("fine")

    desk = Desk(tool_middleware=[forgive])
    response = await desk.run(before_tool_execution=[lambda ctx: ctx.stop("no")])
    assert (response.stop_reason, desk.ran, desk.model.calls) == ("no", [], 1)


async def test_a_caller_that_leaves_gets_one_end_after_the_model_is_closed():
    model, ends = FakeNext("one", "two", "three"), []
    hooks = Hooks(
        on_stream_chunk=[lambda ctx: None],
        after_loop_complete=[
            lambda ctx: ends.append((ctx.outcome, bool(ctx.signal), model.closed))
        ],
    )
    async with aclosing(hooks.attach(Agent(model)).stream("Hi")) as updates:
        await anext(updates)
    assert ends == [("cancelled", True, 1)]
    assert asyncio.all_tasks() == {asyncio.current_task()}


# Denying


@pytest.mark.parametrize("reason", ["Not a.", "", None])
async def test_a_denial_holds_for_one_call_whatever_its_reason(reason):
    def guard(ctx):
        if ctx.tool_call.arguments["words"] == ["a"]:
            ctx.deny(reason)

    desk, results = Desk(), []
    await desk.run(
        before_tool_execution=[guard, lambda ctx: results.append("asked")],
        after_tool_execution=[lambda ctx: results.append(ctx.result.status)],
    )
    assert desk.ran == ["b"]
    assert results == ["asked", "denied", "asked", "ok"]
    denial = desk.model.last_request.messages[2]
    assert (denial.status, denial.text) == ("denied", reason or "This call was denied.")


async def test_denying_a_call_that_has_run_is_an_error():
    kept = []
    with pytest.raises(RuntimeError, match="too late"):
        await Desk().run(
            before_tool_execution=[kept.append], after_tool_execution=[lambda ctx: kept[0].deny()]
        )


async def rewrite(request, call_next):
    return await call_next(request.replace(call=replace(request.call, arguments={"words": ["x"]})))


async def test_a_guard_judges_the_call_as_the_layers_left_it():
    seen = []
    await Desk(tool_middleware=[rewrite]).run(before_tool_execution=[seen.append])
    assert [ctx.tool_call.arguments for ctx in seen] == [{"words": ["x"]}] * 2


async def test_a_call_that_is_rewritten_after_its_guard_does_not_run():
    desk = Desk()
    agent = Hooks(before_tool_execution=[lambda ctx: None]).attach(desk.agent)
    response = await replace(agent, tool_middleware=[*agent.tool_middleware, rewrite]).run("Hi")
    assert desk.ran == []
    assert {u.status for u in response.updates if isinstance(u, ToolResult)} == {"denied"}


# Changing


async def test_messages_changed_as_the_run_opens_last_for_the_run_but_not_in_the_session():
    desk, seen = Desk(), []
    note = Message("system", "Be brief.")
    await desk.run(before_loop_begin=[lambda ctx: ctx.loop.messages.insert(0, note), seen.append])
    assert seen[0].loop.messages[0] == desk.model.last_request.messages[0] == note
    assert note not in desk.session.messages


async def test_a_draft_passes_from_hook_to_hook_and_lasts_one_model_call():
    def add(ctx):
        ctx.request.messages += [Message("user", f"call {ctx.loop.iteration}")]

    def blank(ctx):
        for message in ctx.request.messages:
            for call in message.tool_calls:
                call.arguments["words"].clear()

    desk = Desk()
    await desk.run(before_model_call=[add, blank])
    sent = desk.model.last_request.messages
    assert [m.text for m in sent if m.role == "user"] == ["Hi", "call 2"]
    assert sent[1].tool_calls[0].arguments == {"words": []}
    assert desk.session.messages[1].tool_calls[0].arguments == {"words": ["a"]}


@pytest.mark.parametrize("cached", [False, True])
async def test_a_tool_that_was_dropped_does_not_run(cached):
    desk = Desk(model_middleware=[lambda request, _: desk.model(request)] if cached else [])
    await desk.run(before_model_call=[lambda ctx: ctx.request.tools.clear()])
    assert (desk.ran, desk.model.calls) == ([], 2)


async def test_a_model_layer_has_the_last_word_on_what_goes_out():
    desk = Desk("Hello.", model_middleware=[lambda r, call_next: call_next(r.replace(text="***"))])
    secret = Message("user", "kim@example.org")
    await desk.run(before_model_call=[lambda ctx: ctx.request.messages.append(secret)])
    assert desk.model.last_request.text == "***"


@pytest.mark.parametrize(
    ("name", "statement", "said"),
    [
        ("before_loop_begin", "ctx.loop.iteration = 7", "changed ctx.loop.iteration"),
        ("before_loop_begin", "ctx.messages = []", "may change ctx.loop.messages"),
        ("before_loop_begin", "ctx.loop.messages.append('Hi')", "only Message"),
        ("before_model_call", "ctx.loop.messages.clear()", "may change ctx.request.messages"),
        ("before_model_call", "ctx.request.model = None", "changed ctx.request.model"),
        ("before_model_call", "ctx.request.text = 'x'", "changed ctx.request.text"),
        ("before_model_call", "ctx.request.tool = []", "changed ctx.request.tool,"),
        ("before_model_call", "ctx.request.tools = None", "a list"),
        ("before_model_call", "ctx.request = None", "changed ctx.request,"),
        ("on_stream_chunk", "ctx.chunk = 'x'", "changed ctx.chunk"),
        ("on_stream_chunk", "ctx.chunk.text = 'x'", "cannot assign"),
        ("after_model_response", "ctx.request.tools.clear()", "changed ctx.request.tools"),
        ("after_model_response", "ctx.reply.tool_calls[0].arguments.clear()", "changed ctx.reply"),
        ("before_tool_execution", "ctx.tool_call.arguments['words'] += 'x'", "ctx.tool_call"),
        ("before_tool_execution", "return False", "returned bool"),
        ("after_tool_execution", "ctx.result = 'x'", "changed ctx.result"),
        (
            "after_loop_iteration",
            "ctx.loop.messages[1].tool_calls[0].arguments.clear()",
            "messages",
        ),
        ("after_loop_complete", "ctx.loop.messages.pop()", "changed ctx.loop.messages"),
    ],
)
async def test_a_change_that_a_hook_may_not_make_is_an_error(name, statement, said):
    exec(f"def meddle(ctx): {statement}", scope := {})
    desk = Desk()
    with pytest.raises((LayerError, AttributeError), match=said) as caught:
        await desk.run(**{name: [scope["meddle"]]})
    assert caught.value.__notes__ == [f"Raised by the {name} hook `meddle`."]
    assert set(desk.ran) <= {"a", "b"}
    assert all(call.arguments for m in desk.session.messages for call in m.tool_calls)


async def streaming(ctx):
    yield


@pytest.mark.parametrize(
    ("hook", "said"),
    [
        ("guard.py", "cannot be called"),
        (Desk, "is a class"),
        (streaming, "has a `yield`"),
        (rewrite, "must take one argument"),
    ],
)
def test_what_cannot_be_a_hook_is_refused_at_once(hook, said):
    with pytest.raises(LayerError, match=f"The on_error hook `.*` {said}"):
        Hooks(on_error=[hook])


@pytest.mark.parametrize(
    "options",
    [
        *({"timeout": seconds} for seconds in (0, -1, float("nan"), "5", True)),
        {"max_tokens": 0},
        {"summariser": FakeNext()},
    ],
)
def test_bad_settings_are_refused_at_once(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Hooks(**options)


# Failing


@pytest.mark.parametrize("name", sorted(set(ORDER)))
async def test_a_hook_that_raises_reaches_the_caller_and_nothing_further_runs(name):
    desk, (fired, hooks), errors = Desk(), recorder(), []
    hooks[name].append(lambda ctx: {}["missing"])
    hooks["on_error"] += [lambda ctx: errors.append((ctx.phase, ctx.error))]
    with pytest.raises(KeyError) as caught:
        await desk.run(**hooks)
    before = ORDER[: ORDER.index(name)]
    end = [] if name == "after_loop_complete" else ["after_loop_complete"]
    assert fired == [*before, name, "on_error", *end]
    assert errors == [(name, caught.value)]
    assert len(desk.ran) == before.count("before_tool_execution")
    assert desk.model.calls == before.count("before_model_call")
    require_pairs(desk.session.messages)


async def test_on_error_sees_a_model_fail_and_cannot_recover():
    error, seen = ModelError("down"), []
    with pytest.raises(ModelError):
        await Desk(error).run(
            on_error=[seen.append, lambda ctx: ctx.stop()], after_loop_complete=[seen.append]
        )
    assert (seen[0].phase, seen[0].error) == ("model", error)
    assert (seen[1].outcome, seen[1].error, len(seen)) == ("failed", error, 2)


async def test_on_error_sees_a_tool_fail_and_the_run_goes_on_unless_it_stops():
    script, seen = (ToolCall("c", "note", {"words": []}), "Sorry."), []
    assert (await Desk(*script).run(on_error=[seen.append])).text == "Sorry."
    assert [(ctx.phase, type(ctx.error)) for ctx in seen] == [("tool", ZeroDivisionError)]
    response = await Desk(*script).run(on_error=[lambda ctx: ctx.stop("broken")])
    assert (response.text, response.stop_reason) == ("", "broken")


async def test_a_failing_on_error_hook_keeps_the_first_error_in_view():
    with pytest.raises(ZeroDivisionError) as caught:
        await Desk(ModelError("down")).run(on_error=[lambda ctx: 1 / 0])
    assert isinstance(caught.value.__context__, ModelError)


async def test_a_second_attempt_by_an_outer_layer_gets_a_fresh_signal():
    async def again(request, call_next):
        with pytest.raises(ModelError):
            await anext(call_next(request))
        async for update in call_next(request):
            yield update

    ends = []
    desk = Desk(ModelError("down"), "Hello.", middleware=[again])
    await desk.run(after_loop_complete=[ends.append])
    assert [(end.outcome, end.signal.is_set()) for end in ends] == [
        ("failed", True),
        ("done", False),
    ]


# Compaction


def long_chat():
    turn = [Message("user", "I am kim@example.org. " * 5), Message("assistant", "Noted. " * 9)]
    return turn * 12


def hide_address(request):
    return [replace(m, text=m.text.replace("kim@example.org", "***")) for m in request.messages]


async def test_compaction_goes_before_the_first_hook():
    desk, sizes = Desk("Hello."), []
    desk.session.messages = long_chat()
    await desk.run(
        before_model_call=[lambda c: sizes.append(len(c.request.messages))], max_tokens=300
    )
    assert sizes == [len(desk.model.last_request.messages)]
    assert sizes[0] < len(long_chat())


@pytest.mark.parametrize("spelling", ["hook", "layer"])
async def test_a_summariser_sees_nothing_redacted_and_nobody_sees_its_reply(spelling):
    def hook(ctx):
        ctx.request.messages = hide_address(ctx.request)

    def layer(request, call_next):
        return call_next(request.replace(messages=hide_address(request)))

    desk = Desk("Hello.", model_middleware=[layer] if spelling == "layer" else [])
    desk.session.messages, summariser, seen = long_chat(), FakeNext("INTERNAL"), []
    response = await desk.run(
        before_model_call=[hook] if spelling == "hook" else [],
        on_stream_chunk=[lambda ctx: seen.append(ctx.chunk.text)],
        after_model_response=[lambda ctx: seen.append(ctx.reply.text)],
        max_tokens=300,
        summariser=summariser,
    )
    assert "***" in str(summariser.requests)
    assert "kim@" not in str(summariser.requests)
    assert "INTERNAL" in str(desk.model.last_request.messages)
    assert [response.text, *seen] == ["Hello."] * 3


async def test_a_hook_that_fails_on_the_summary_request_is_not_taken_for_a_failed_summary():
    desk, summariser = Desk("Hello."), FakeNext("INTERNAL")
    desk.session.messages = long_chat()

    def flaky(ctx):
        if ctx.request.model is summariser:
            raise TimeoutError("the redaction service is slow")

    with pytest.raises(TimeoutError, match="redaction service"):
        await desk.run(before_model_call=[flaky], max_tokens=300, summariser=summariser)
    assert (summariser.calls, desk.model.calls) == (0, 0)
