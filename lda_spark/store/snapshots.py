"""Snapshots of a run, from which it goes on to the very model that it would have reached."""

import json
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from lda_spark.sampling.counts import Counts, PackedCounts
from lda_spark.sampling.layout import Array
from lda_spark.store.arrays import from_bytes, to_bytes
from lda_spark.store.locations import Location

_STATE, _ARRAYS, _ASSIGNMENTS = "state.json", "arrays.npz", "assignments"
_LEAST_SECONDS = 60
_RUN_TO_COST = 25


@dataclass
class RunState:
    """All that a run carries from one iteration to the next, but for the assignments."""

    alpha: Array
    beta: float
    iteration: int = 0
    summed: Counts | None = None
    samples: int = 0
    """`summed` is the sum of the word-topic counts of so many iterations."""

    history: list[dict[str, float]] = field(default_factory=list)


class Snapshots:
    """`folder` belongs to one corpus and one set of settings."""

    def __init__(self, folder: Location, seconds: float | None = None) -> None:
        self._folder, self._seconds = folder, seconds
        self._due = time.monotonic() + (_LEAST_SECONDS if seconds is None else seconds)

    def latest(self) -> tuple[RunState, Location] | None:
        """The state, and the folder of the assignments."""
        for name in reversed(self._folder.children()):
            snapshot = self._folder / name
            try:
                numbers = json.loads((snapshot / _STATE).read())
            except (FileNotFoundError, ValueError):
                continue  # Its writer was killed.
            alpha, *summed = from_bytes((snapshot / _ARRAYS).read())
            counts = PackedCounts(*summed).unpacked() if summed else None
            return RunState(alpha=alpha, summed=counts, **numbers), snapshot / _ASSIGNMENTS
        return None

    def save_if_due(self, state: RunState, save_assignments: Callable[[Location], None]) -> None:
        started = time.monotonic()
        if started < self._due:
            return
        earlier = self._folder.children()
        snapshot = self._folder / f"{state.iteration:07d}-{uuid.uuid4().hex[:8]}"
        save_assignments(snapshot / _ASSIGNMENTS)
        summed = state.summed.packed() if state.summed else ()
        (snapshot / _ARRAYS).write(to_bytes([state.alpha, *summed]))
        numbers = {
            name: getattr(state, name) for name in ("beta", "iteration", "samples", "history")
        }
        (snapshot / _STATE).write(json.dumps(numbers).encode())
        for name in earlier:
            (self._folder / name / _STATE).delete()
            (self._folder / name).delete()
        now = time.monotonic()
        spacing = max(_LEAST_SECONDS, _RUN_TO_COST * (now - started))
        self._due = now + (spacing if self._seconds is None else self._seconds)
