"""What a model's manifest says of the run that made it."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Manifest:
    """Every entry has a default, which is what a model from before that entry gets."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that shape the result, by their names in Python."""

    fingerprint: str = ""
    """Of all that the run read: the rows, the text recipe, the seed words and the parent."""

    content_fingerprint: str | None = None
    """Of the documents' words alone."""

    source: Mapping[str, Any] = field(default_factory=dict)
    """The input's `paths`, its `where`, and by path the `versions` of its Delta tables."""

    documents: Mapping[str, int] = field(default_factory=dict)
    """How many were `read`, `empty`, `held_out` and `used`."""

    tokens: int | None = None
    kernel: str | None = None
    seeds: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The seed words, by topic."""

    holdouts: Mapping[int, float] = field(default_factory=dict)
    """By seed, the fraction that every run with that seed kept out."""

    scores: Mapping[str, float | None] = field(default_factory=dict)
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    seconds: Mapping[str, float] = field(default_factory=dict)
    """By phase."""

    created: str = ""
    trained: str = ""
    """When the training was made that its ledger starts with."""

    last_batch_id: str | None = None
    parent: str | None = None
    parent_path: str | None = None
    parent_key: str | None = None
    """A hash of the parent's id and names."""

    family: str | None = None
    """The id of the first model of its line."""

    generation: int = 0

    @property
    def is_update(self) -> bool:
        return "half_life" in self.settings

    def with_notes(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def with_warnings(self, warnings: Iterable[str]) -> Self:
        """They are for the summary. Python's callers get them in the log."""
        added = tuple(warnings)
        for warning in added:
            log.warning("%s", warning, extra={"in_summary": True})
        return replace(self, warnings=(*self.warnings, *added))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "seeds": {str(topic): list(words) for topic, words in self.seeds.items()},
            "holdouts": [{"seed": seed, "fraction": f} for seed, f in self.holdouts.items()],
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        entries = {entry.name: stored[entry.name] for entry in fields(cls) if entry.name in stored}
        entries["seeds"] = {int(topic): words for topic, words in stored.get("seeds", {}).items()}
        entries["holdouts"] = {run["seed"]: run["fraction"] for run in stored.get("holdouts", ())}
        return cls(**entries)
