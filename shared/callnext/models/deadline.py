"""The time by which a server must add something to its reply."""

import asyncio


class Deadline:
    """Whoever reads the reply moves it on. Only a wait for the network needs a timer."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._now = seconds, asyncio.get_running_loop().time
        self.restart()

    def restart(self) -> None:
        self._at = self._now() + self._seconds

    def enforced(self) -> asyncio.Timeout:
        return asyncio.timeout_at(self._at)
