"""The hidden guard of the exercise, and the five bugs to plant in it."""

from callnext import Layer, Next, Refusal, Request, Text, Updates

BUGS = ("leak", "text", "case", "rewrite", "swallow")
NO = "Never send your security code."


def guard_with(bug: str | None = None) -> Layer:
    async def guard(request: Request, call_next: Next) -> Updates:
        text = request.text if bug == "case" else request.text.lower()
        if "cvv" in text:
            yield Text(NO) if bug == "text" else Refusal(NO)
            if bug != "leak":
                return
        if bug == "rewrite":
            request = request.replace(text=text)
        async for update in call_next(request):
            if bug != "swallow" or isinstance(update, Text):
                yield update

    return guard
