"""Each way that a call can fail, as a cause, a fix, and whether another try could help."""

from collections.abc import Collection, Mapping

from .._failures import BAD_CALL, NO_MODEL, TOO_FAST, TOO_LONG, classify, codes_of, retry_after
from ..errors import ModelError
from .settings import Provider

LARGEST_EVENT = 4_000_000  # bytes, in one event or in a body that is not a stream


class TooLarge(Exception):
    """An event or a body is over LARGEST_EVENT."""


def rejected(
    provider: Provider, status: int | None, error: object, headers: Mapping[str, str], secret: str
) -> ModelError:
    """The server said no."""
    kind = classify(status, error)
    codes, said = codes_of(error) | {str(status)}, quoted(error, secret)
    if kind == "no_credit":
        message = f"The account at {provider.host} has no credit. Add some, or use another model."
        return ModelError(message, no_credit=True)
    if kind == "transient":
        message = why_transient(provider, codes, said)
        return ModelError(message, transient=True, retry_after=retry_after(headers))
    return ModelError(why_permanent(provider, status, codes, said))


def why_transient(provider: Provider, codes: set[str], said: str) -> str:
    if codes & TOO_FAST:
        return f"{provider.host} is limiting the rate of calls. Wait a little and try again."
    if codes & BAD_CALL:
        return f"{provider.model} wrote a tool call that {provider.host} could not read. Try again."
    return f"{provider.host} failed on its side. Try again in a moment.\nIt said: {said}"


def why_permanent(provider: Provider, status: int | None, codes: set[str], said: str) -> str:
    host, url, model = provider.host, name_of(provider, "base_url"), name_of(provider, "model")
    if codes & NO_MODEL or (status == 404 and "model" in said.lower()):
        return f"{host} has no model named {provider.model}. Correct {model}."
    if provider.is_foundry and status in (401, 403):
        return (
            f"{host} did not let this Azure account in. Run `az login` with an account that has "
            f"the Foundry User role on the project.\nIt said: {said}"
        )
    if status == 401:
        return str(bad_key(provider))
    if status in (404, 405):
        ending = "/openai/v1" if provider.is_foundry else "/v1"
        ending = "/api/projects/NAME" if url == "FOUNDRY_PROJECT_ENDPOINT" else ending
        return f"{host} has no API at that path: {url} usually ends in {ending}."
    if status is not None and 300 <= status < 400:
        return f"{host} redirects to another address, which was not called. Correct {url}."
    if codes & TOO_LONG:
        return f"The conversation is too long for {provider.model}. Shorten it."
    if status is None or any("policy" in code for code in codes):
        return f"{host} refused the request.\nIt said: {said}"
    return f"{host} refused the request. Check {model}.\nIt said: {said}"


def bad_key(provider: Provider) -> ModelError:
    key = name_of(provider, "key")
    if provider.key is None:
        return ModelError(f"{provider.host} wants a key. Set {key}, or use AZ_LOGIN for Foundry.")
    return ModelError(f"{provider.host} did not accept the key. Correct {key}.")


def bad_address(provider: Provider) -> ModelError:
    return ModelError(f"Write {name_of(provider, 'base_url')} in full, from http:// or https://.")


def unreachable(provider: Provider) -> ModelError:
    from urllib.request import getproxies

    url = name_of(provider, "base_url")
    advice = f"Check that the server is running, and that {url} is right."
    if not provider.is_local and getproxies().keys() - {"no"}:
        advice = f"A proxy is set, so check that first (HTTPS_PROXY, NO_PROXY). Then check {url}."
    return ModelError(f"The connection to {provider.host} failed.\n{advice}", transient=True)


def silent(provider: Provider) -> ModelError:
    return ModelError(
        f"{provider.host} added nothing to its reply for {provider.timeout:g} s.\n"
        f"Try again, or allow more seconds with {name_of(provider, 'timeout')}.",
        transient=True,
    )


def broken_off(endings: Collection[str], secret: str) -> ModelError:
    said = f"\nThe server's reason: {quoted(', '.join(sorted(endings)), secret)}" if endings else ""
    return ModelError(f"The reply broke off before its end. Try again.{said}", transient=True)


def too_large(provider: Provider) -> ModelError:
    limit = f"{LARGEST_EVENT / 1e6:g} MB"
    url = name_of(provider, "base_url")
    return ModelError(f"{provider.host} sent more than {limit} in one piece. Check {url}.")


def garbled(provider: Provider) -> ModelError:
    url = name_of(provider, "base_url")
    return ModelError(f"{provider.host} sent something other than a reply. Check {url}.")


def name_of(provider: Provider, field: str) -> str:
    """What its user calls one field of a Provider: a setting, or an argument in their code."""
    if not provider.from_settings:
        return f"the Provider's {field}"
    names = {"base_url": "OPENAI_BASE_URL", "model": "OPENAI_MODEL", "key": "OPENAI_API_KEY"}
    if provider.is_foundry:
        names |= {"base_url": "FOUNDRY_PROJECT_ENDPOINT", "model": "FOUNDRY_MODEL"}
    return {**names, "timeout": "CALLNEXT_TIMEOUT"}[field]


def quoted(error: object, secret: str) -> str:
    """The server's own words on one short line, less the key, which some servers echo."""
    words = str(error.get("message") or error if isinstance(error, dict) else error)
    words = " ".join((words.replace(secret, "[key]") if secret else words)[:5000].split())
    return "".join(filter(str.isprintable, words[:200])) or "nothing"
