"""Where some rows came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Provenance:
    origin: str = "The input"
    """What a message calls it."""

    notes: Sequence[str] = ()
    """Sentences for the run's summary."""

    files: Sequence[str] = ()
    """The paths or URIs of the files that are read, which no output may replace."""

    table_versions: Mapping[str, int] = field(default_factory=dict)
    """The version of each Delta table that is read, by its path as shown."""
