from callnext import Agent, ToolCall
from callnext.models import ScriptedModel
from callnext.testing import FakeNext
from callnext_tutor.helpdesk import HelpDesk, help_desk


async def test_with_no_tool_call_the_tool_seam_never_fires(demo):
    await demo.build_agent(FakeNext()).run("Hello")
    assert demo.FIRED == {"run": 1, "model": 1}


async def test_a_model_that_always_asks_is_stopped_after_twenty_iterations(demo):
    calls = [ToolCall(name, "get_booking", {"code": "BK-104233"}) for name in "ab"]
    assert (await demo.build_agent(FakeNext(*calls)).run("Hello")).stop_reason
    assert demo.FIRED == {"run": 1, "model": 20, "tool": 40}


async def test_the_late_guard_refuses_a_refund_that_was_paid(demo):
    desk = HelpDesk()
    agent = Agent(ScriptedModel(help_desk), tools=desk.tools, middleware=[demo.too_late])
    assert (await agent.run("Refund BK-104233.")).refused
    assert desk.refunds == [("BK-104233", 420)]


async def test_only_a_model_layer_sees_a_tool_s_result_in_the_same_run(demo):
    def roles_seen(seam):
        def layer(request, call_next):
            seen[seam] = {message.role for message in request.messages}
            return call_next(request)

        return [layer]

    seen = {}
    seams = {seam: roles_seen(seam) for seam in ("middleware", "model_middleware")}
    await Agent(ScriptedModel(help_desk), tools=[demo.get_booking], **seams).run("BK-104233?")
    assert [seam for seam, roles in seen.items() if "tool" in roles] == ["model_middleware"]
