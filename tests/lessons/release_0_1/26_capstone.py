"""Lesson 26: a stack that gets the help desk through any day."""

from dataclasses import replace

from callnext import Agent, Next, Tool, ToolNext, ToolRequest, ToolResult
from callnext.middleware import (
    fallback,
    limit_tool_calls,
    redact_input,
    redact_output,
    retry,
    timeout,
    tool_policy,
)
from callnext_tutor.helpdesk import INSTRUCTIONS


async def fill_address(
    request: ToolRequest, call_next: ToolNext
) -> ToolResult:
    """The model never saw the address, so it comes from the session."""
    call = request.call
    if call.name == "send_mail" and call.arguments["to"] == "[EMAIL]":
        arguments = call.arguments | {"to": request.session.state["address"]}
        request = request.replace(call=replace(call, arguments=arguments))
    return await call_next(request)


async def keep_pages(request: ToolRequest, call_next: ToolNext) -> ToolResult:
    """In the session, because a page's order can wait for a later turn."""
    result = await call_next(request)
    if request.call.name == "WebFetch":
        request.session.state.setdefault("pages", []).append(result.text)
    return result


def typed(request: ToolRequest, argument: str) -> bool:
    """Whether the customer wrote this value. A page cannot write as them."""
    text = " ".join(m.text for m in request.messages if m.role == "user")
    # Whole words, because the start of a URL can be another site's URL.
    words = [word.rstrip(".,?") for word in text.split()]
    return request.call.arguments[argument] in words


def own_booking(request: ToolRequest) -> str:
    owned = request.call.arguments["code"] in request.session.state["bookings"]
    return "allow" if owned else "deny"


def own_refund(request: ToolRequest) -> str:
    # A customer may have typed the code only to look it up. If a page has
    # named it too, there is no telling whose wish this is.
    pages = request.session.state.get("pages", [])
    named = any(request.call.arguments["code"] in page for page in pages)
    asked = typed(request, "code") and not named
    return own_booking(request) if asked else "deny"


def own_address(request: ToolRequest) -> str:
    own = request.call.arguments["to"] == request.session.state["address"]
    return "allow" if own and typed(request, "to") else "deny"


def named_page(request: ToolRequest) -> str:
    return "allow" if typed(request, "url") else "deny"


def stack(model: Next, backup: Next, tools: list[Tool]) -> Agent:
    # Bash has no rule, so it is denied.
    policy = tool_policy(
        {
            "get_weather": "allow",
            "get_booking": own_booking,
            "refund": own_refund,
            "send_mail": own_address,
            "WebFetch": named_page,
        }
    )
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=tools,
        # There is no word list. It would stop nobody but honest customers.
        middleware=[redact_output()],
        # Three attempts of 20 seconds leave the backup almost a minute. The
        # redactor is innermost, so it has the last word on every call.
        model_middleware=[
            fallback(backup),
            retry(attempts=3),
            timeout(20),
            redact_input(),
        ],
        # The limit denies and does not stop, so a looping model still answers.
        # The policy is innermost, and judges the call as it will run.
        tool_middleware=[
            limit_tool_calls(6),
            keep_pages,
            fill_address,
            policy,
        ],
    )
