"""Models. Each has the shape of a `call_next`, so any of them fits any agent."""

from .live import LiveModel, live_model
from .replay import recorded_model, recording
from .reply import FILTERED
from .scripted import ScriptedModel
from .settings import AZ_LOGIN, Provider

__all__ = [
    "AZ_LOGIN",
    "FILTERED",
    "LiveModel",
    "Provider",
    "ScriptedModel",
    "live_model",
    "recorded_model",
    "recording",
]
