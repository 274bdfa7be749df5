"""Find and hide personal data that has a format. Names and street addresses have none."""

from .masking import Marker, mask, mask_in_steps
from .matches import Finder, Match, merge
from .scanning import find_pii, redact, scan
from .streaming import StreamRedactor

__all__ = [
    "Finder",
    "Marker",
    "Match",
    "StreamRedactor",
    "find_pii",
    "mask",
    "mask_in_steps",
    "merge",
    "redact",
    "scan",
]
