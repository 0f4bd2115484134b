"""Where some rows came from."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Provenance:
    origin: str = "The input"
    """What a message calls it."""

    notes: Sequence[str] = ()
    """Sentences for the run's summary."""

    files: Sequence[str] = ()
    """The paths or URIs of the files that are read, which no output may replace."""
