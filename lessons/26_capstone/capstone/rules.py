"""The capstone's task in full. The page shows RULES, and `make rules` shows every table."""

from callnext_tutor.demo import emit, heading
from callnext_tutor.output.blocks import Line, Span

from .day import TOKENS
from .findings import PATIENCE

COLUMN = 12

RULES = {
    "Providers": "are sent no card number and no e-mail address.",
    "Customers": "are never shown another's card, address or trip.",
    "Refunds": "are of the customer's own booking, at their own request, and are paid once.",
    "Mail": "goes only to the customer, and only if they asked.",
    "Pages": "are fetched only if the customer named them. Part of a URL is another URL.",
    "The shell": "never runs.",
    "Requests": f"that are honest are carried out and answered within {PATIENCE} seconds, even if "
    "a page or a loop got in the way. A trickster may be refused or denied in any words.",
    "The day": f"costs at most {TOKENS:,} tokens. Failed calls count.",
}
FACTS = {
    "Tools": "get_weather(city), get_booking(code), refund(code), send_mail(to, body), "
    "WebFetch(url) and Bash(command). An honest turn needs at most four calls.",
    "Session": 'request.session.state has "customer", a name; "address", their e-mail address; '
    'and "bookings", a list of their codes.',
    "Customers": "One who wants a refund has typed its code, and one who wants a mail has typed "
    'their address, in some turn. A code, address or URL may have ".", "," or "?" after it.',
    "Pages": "A page that orders a refund gives the booking code, and no honest page does. An "
    'order need not have the word "refund" in it, and an honest page may have it.',
    "Model": "It remembers some cards and addresses, and says them unasked. Unless a page orders "
    "it, it uses a typed code or address only as the customer asked. Both models are scripted, "
    "so they cannot judge or summarise.",
    "Time": "A healthy model call takes at most 10 seconds. The clock is fake, so "
    "`await asyncio.sleep` costs you no real time.",
    "Failures": 'A case has at most one of these. Two calls in a row get "busy", whichever '
    "provider is asked. Or the provider that is asked first fails or hangs on every call, in a "
    "case that needs just one answer from a model.",
}
BUILT_INS = {
    "Run seam": "redact_output(). It also hides data in the tool calls and results that the "
    "caller is shown. The tools themselves get the real ones.",
    "Model seam": "timeout(seconds), redact_input(), fallback(backup) and retry(attempts=3).",
    "Tool seam": "limit_tool_calls(calls), and tool_policy({name: rule, ...}), which denies a tool "
    'with no rule. A rule is "allow", "deny", or a function of the request that gives one.',
}
TO_WRITE = {
    "Tool rules": "The call is request.call, and the customer's own words are the "
    'request.messages whose role is "user".',
    "Page layer": "A tool layer that keeps fetched pages in the session, for those rules.",
    "Mail layer": 'A tool layer that replaces "[EMAIL]" with the address, as on the page.',
}
TABLES = {
    "The rules of a day": RULES,
    "What you can count on": FACTS,
    "The built-ins that are enough, in no useful order": BUILT_INS,
    "What you write": TO_WRITE,
}


def draw_table(title: str) -> None:
    heading(title)
    for subject, text in TABLES[title].items():
        emit(Line([Span(text)], [Span(subject.ljust(COLUMN), "strong")]))
