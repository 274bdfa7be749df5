"""The exceptions that the runtime gives a meaning to."""


class Stop(Exception):
    """Raise this from any seam to end the run cleanly."""

    def __init__(self, reason: str = "stopped") -> None:
        super().__init__(reason)
        self.reason = reason


class LayerError(TypeError):
    """A layer does not have the shape of a layer. The message gives the fix."""

    place: tuple[str, int] | None = None  # the file and line at fault, if no traceback shows them


class ToolError(Exception):
    """A tool's failure, in words that the model and the caller may read."""


class SessionError(ValueError):
    """A session cannot be saved, or a saved one cannot be opened. The message says why."""


class ModelError(Exception):
    """A model call failed. `transient` says whether trying again could help.

    `no_credit` says that the account has run out, so only another provider could help.
    """

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        retry_after: float | None = None,
        no_credit: bool = False,
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.no_credit = no_credit
        self.retry_after = retry_after
