"""What a model's exception means, whether it is ours or comes from a provider's own package."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from .errors import ModelError

FILTER_CODES = {"content_filter", "content_policy_violation"}
NO_MODEL = {"model_not_found", "DeploymentNotFound", "unknown_model"}
TOO_LONG = {"context_length_exceeded", "exceed_context_size_error"}
TOO_FAST = {"rate_limit_exceeded", "rate_limit_error", "too_many_requests", "429"}
BAD_CALL = {"tool_use_failed", "output_parse_failed"}  # the model's slip, and not the request's
NO_CREDIT = {"insufficient_quota", "credit_balance_exhausted", "exceeded_current_quota_error"}
NO_CREDIT |= {"billing_hard_limit_reached", "billing_not_active", "billing_error"}
NO_CREDIT |= {"usage_limit_exceeded", "organization_usage_limit_exceeded"}
NO_CREDIT |= {f"{whose}_spend_limit_exceeded" for whose in ("organization", "project", "api_key")}
# A pattern, since each provider has its own codes for this.
SERVER_TROUBLE = re.compile(r"(?i)server|internal|overload|unavailable|timeout|slow_down|api_error")


# By name, because several packages use the same ones and the core imports none of them.
NO_CONNECTION = {"APIConnectionError", "TransportError"}
REJECTION = "APIError"


def model_error(error: BaseException) -> ModelError | None:
    """The ModelError that says the same, or None if the provider was not the one that failed."""
    if isinstance(error, ModelError):
        return error
    cause: BaseException | None = error
    while cause is not None:  # a framework may have wrapped it
        names = {kind.__name__ for kind in type(cause).__mro__}
        if names & NO_CONNECTION:
            return ModelError(str(error), transient=True)
        status = getattr(cause, "status_code", None)
        if isinstance(status, int) or (status is None and REJECTION in names):
            kind = classify(status, getattr(cause, "body", None))
            return ModelError(
                str(error),
                transient=kind == "transient",
                no_credit=kind == "no_credit",
                retry_after=retry_after(getattr(getattr(cause, "response", None), "headers", {})),
            )
        cause = cause.__cause__
    return None


def classify(status: int | None, body: object) -> Literal["transient", "no_credit", "permanent"]:
    """What kind of failure this is. `status` is None for an error in the middle of a reply.

    `body` is the parsed body of the response, or the `error` inside it.
    """
    error = error_in(body)
    codes = codes_of(error)
    status = status or next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), None)
    says_so = "credit balance is too low" in str(error)[:500]  # Anthropic has no code for it
    if status == 402 or says_so or codes & NO_CREDIT:
        return "no_credit"
    if codes & (NO_MODEL | TOO_LONG) or any("policy" in code for code in codes) or is_filter(error):
        return "permanent"
    if codes & (TOO_FAST | BAD_CALL):
        return "transient"
    if status is not None:
        return "transient" if status in (408, 409, 429) or status >= 500 else "permanent"
    return "transient" if not codes or any(map(SERVER_TROUBLE.search, codes)) else "permanent"


def error_in(body: object) -> object:
    return body.get("error") or body if isinstance(body, dict) else body


def codes_of(error: object) -> set[str]:
    """Providers name a failure in its `code` or its `type`. The type "error" says nothing."""
    fields = error if isinstance(error, dict) else {}
    return {str(fields[name]) for name in ("code", "type") if fields.get(name)} - {"error"}


def is_filter(error: object) -> bool:
    return bool(codes_of(error) & FILTER_CODES)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that the server asks for, in milliseconds, in seconds or as a date."""
    from email.utils import parsedate_to_datetime

    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) / per_second) < math.inf:
                return seconds
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
