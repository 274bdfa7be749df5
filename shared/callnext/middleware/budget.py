"""Limit what one run may spend."""

from .._names import built_in
from .._settings import require_count
from ..errors import Stop
from ..messages import Stopped, Updates, Usage
from ..request import Layer, Next, Request
from ..usage import estimate_tokens

# The Responses API rejects an output cap below the first. Some models reject one above the second.
SMALLEST_CAP, LARGEST_CAP = 16, 4096


def token_budget(tokens: int) -> Layer:
    """A model layer that stops a run before it spends more than `tokens`, input and output.

    Before each model call it estimates the request, adding whatever the last estimate fell
    short by. If that leaves under 16 tokens for a reply, the run stops and the call is not made.
    Otherwise the reply, reasoning included, is ended as it streams once it has used what is left.
    The run then stops, and that reply's tool calls do not run. When at most 4,096 tokens are
    left, the provider is given that cap too, as `max_output_tokens`.

    A call that is rejected costs nothing. One that breaks off, is abandoned or reports no usage
    is charged an estimate. The true cost is known only afterwards, so a run can overshoot by the
    error of one estimate. List this after `compact` and `retry`, so that it sees each call.
    """
    require_count("A token budget", tokens)

    async def token_budget(request: Request, call_next: Next) -> Updates:
        run = request.run
        estimate = estimate_tokens(request.messages, request.tools)
        left = tokens - run.usage.total_tokens - estimate - run.state.get(token_budget, 0)
        if left < SMALLEST_CAP:
            raise Stop(f"another model call would pass the budget of {tokens:,} tokens")
        request = request.replace(max_reply_tokens=min(left, request.max_reply_tokens))
        if left < (request.max_output_tokens or LARGEST_CAP + 1):
            request = request.replace(max_output_tokens=left)
        cut, written = None, 0
        async for update in call_next(request):
            if isinstance(update, Stopped):
                cut = update  # the Usage that follows says whether the budget was the cause
                continue
            if isinstance(update, Usage):
                run.state[token_budget] = max(update.input_tokens - estimate, 0)
                written = update.output_tokens
            yield update
        if written >= left or run.usage.total_tokens >= tokens:
            raise Stop(f"spent the budget of {tokens:,} tokens")
        if cut:
            yield cut

    return built_in(token_budget, "model")
