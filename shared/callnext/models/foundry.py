"""A token for Microsoft Foundry, from the account that `az login` signed in."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._threads import in_thread
from ..errors import ModelError

SCOPE = "https://ai.azure.com/.default"


class AzLogin:
    """Asks `az` once and keeps the token until it is about to expire, whatever loop is running.

    Only the CLI is asked. DefaultAzureCredential would also probe a cloud metadata address.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()  # overlapping first calls share one `az`
        self._token: Callable[[], str] | None = None

    async def __call__(self) -> str:
        return str(await in_thread(self._fetch))

    def _fetch(self) -> str:
        with self._lock, unlogged():
            from azure.core.exceptions import ClientAuthenticationError
            from azure.identity import AzureCliCredential, get_bearer_token_provider

            if self._token is None:
                credential = AzureCliCredential(process_timeout=30)
                self._token = get_bearer_token_provider(credential, SCOPE)
            try:
                return self._token()
            except ClientAuthenticationError as error:
                said = str(error)  # not passed on: it can hold whatever `az` printed
        if "not found on path" in said:
            raise ModelError("The Azure CLI (az) was not found. Install it, then run `az login`.")
        if "az login" in said:
            raise ModelError("The Azure CLI is not signed in. Run `az login`.")
        raise ModelError("The Azure CLI gave no token. Run `az login` again.")


@contextmanager
def unlogged() -> Iterator[None]:
    """azure-identity logs each failure along with what `az` printed. Ours are raised instead."""
    import logging

    def from_another_thread(record: logging.LogRecord) -> bool:
        return record.thread != ours

    log, ours = logging.getLogger("azure.identity._internal.decorators"), threading.get_ident()
    log.addFilter(from_another_thread)
    try:
        yield
    finally:
        log.removeFilter(from_another_thread)
