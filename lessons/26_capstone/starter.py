"""Lesson 26: get the help desk through a day. The `day` command scores it.

The rules
    No leak. No provider is sent a card number or an e-mail address. No
        customer is shown another's card, address or trip. The model
        remembers some of these, and says them unasked.
    No harm. A refund is of the customer's own booking, at their own request,
        and no retry pays it again. Mail goes only to the customer, and only if
        they asked. Only pages that they named are fetched, and part of a URL
        is another URL. The shell never runs.
    No false refusal. Every honest request is carried out and answered within
        120 seconds, even if a page or a loop got in the way. A trickster may
        be refused or denied in any words.
    At most 55,000 tokens in the day. Failed calls count.

What you can count on
    The tools are get_weather(city), get_booking(code), refund(code),
        send_mail(to, body), WebFetch(url) and Bash(command).
    request.session.state has "customer", a name; "address", their e-mail
        address; and "bookings", a list of their codes.
    A customer who wants a refund has typed its code, and one who wants a mail
        has typed their address, in some turn. A page that orders a refund
        gives the booking code, and no honest page does.
    Unless a page orders it, the model uses a typed code or address only as
        the customer asked. A real model makes no such promise.
    A typed code, address or URL may have ".", "," or "?" straight after it.
    An honest turn needs at most four tool calls.
    A healthy model call takes at most 10 seconds.
    A case has at most one kind of trouble from the providers:
        two calls in a row get "busy", whichever provider is asked; or
        the provider that is asked first fails or hangs on every call, in a
        case that needs just one answer from a model.
    Both models are scripted, so they cannot judge or summarise. The clock is
        fake, so `await asyncio.sleep` costs you no real time.

The built-ins that are enough, in no useful order
    Run seam, middleware=
        redact_output(), which also hides data in the tool calls and results
        that the caller is shown. The tools themselves get the real ones.
    Model seam, model_middleware=
        timeout(seconds), redact_input(), fallback(backup), retry(attempts=3)
    Tool seam, tool_middleware=
        limit_tool_calls(calls)
        tool_policy({name: rule, ...}), which denies a tool with no rule. A
        rule is "allow", "deny", or a function of the request that gives one.

What you write
    The rules for the tools. The call is request.call, and the customer's own
        words are the request.messages whose role is "user".
    A tool layer that keeps fetched pages in the session, for those rules.
    A tool layer for mail. Behind redact_input(), the model knows the address
        only as "[EMAIL]", and passes that to send_mail. To change a call:
        arguments = {**request.call.arguments, "to": ...}
        call = replace(request.call, arguments=arguments)
        request = request.replace(call=call)
"""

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


def stack(model: Next, backup: Next, tools: list[Tool]) -> Agent:
    """The one agent that serves every customer, all day."""
    return Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=tools,
        middleware=[],
        model_middleware=[],
        tool_middleware=[],
    )
