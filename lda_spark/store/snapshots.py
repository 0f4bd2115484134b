"""Snapshots of a run, from which it goes on to the very model that it would have reached."""

import json
import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.counts import Counts, PackedCounts
from lda_spark.store.arrays import from_bytes, to_bytes
from lda_spark.store.locations import Location

_STATE, _ASSIGNMENTS, _RESULT = "state.npz", "assignments", "result.npz"
_LEAST_SECONDS = 60
_RUN_TO_COST = 25

log = logging.getLogger(__name__)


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
    ahead: Array = field(default_factory=lambda: np.empty(0, np.int64))
    """While momentum lasts: what the next sweep sees in each non-zero word-topic cell."""

    limit: str | None = None
    """What the search for K has seen to limit it."""

    def to_bytes(self) -> bytes:
        names = {entry.name for entry in fields(self)} - {"alpha", "ahead", "summed"}
        numbers = json.dumps({name: getattr(self, name) for name in names}).encode()
        summed = self.summed.packed() if self.summed else ()
        return to_bytes([np.frombuffer(numbers, np.uint8), self.alpha, self.ahead, *summed])

    @staticmethod
    def from_bytes(data: bytes) -> RunState:
        numbers, alpha, ahead, *summed = from_bytes(data)
        counts = PackedCounts(*summed).unpacked() if summed else None
        return RunState(alpha=alpha, ahead=ahead, summed=counts, **json.loads(numbers.tobytes()))


@dataclass(frozen=True)
class Snapshot:
    """All of its arrays carry a checksum, so a damaged one fails when it is read."""

    folder: Location

    @property
    def assignments(self) -> Location:
        return self.folder / _ASSIGNMENTS

    def state(self) -> RunState:
        return RunState.from_bytes((self.folder / _STATE).read())


class Snapshots:
    """`folder` belongs to one corpus and one set of settings."""

    def __init__(self, folder: Location, seconds: float | None = None) -> None:
        self._folder, self._seconds = folder, seconds
        self._due = time.monotonic() + (_LEAST_SECONDS if seconds is None else seconds)

    def __iter__(self) -> Iterator[Snapshot]:
        """The newest first, without those whose writer was killed before it came to the state."""
        for name in reversed(self._folder.children()):
            if name != _RESULT and (self._folder / name / _STATE).exists():
                yield Snapshot(self._folder / name)

    def of_stage(self, number: int) -> Snapshots:
        return Snapshots(self._folder / f"stage-{number}", self._seconds)

    def save_result(self, state: RunState) -> None:
        """The end of a stage, which the next one needs no assignments of."""
        try:
            (self._folder / _RESULT).write(state.to_bytes())
        except OSError as error:
            log.warning("The run goes on without this snapshot: %s", error)

    def result(self) -> RunState | None:
        file = self._folder / _RESULT
        try:
            return RunState.from_bytes(file.read()) if file.exists() else None
        except Exception as error:  # Damage takes many forms, and none need cost more than time.
            log.warning("%s can't be resumed (%s).", file, type(error).__name__)
            return None

    def save_if_due(self, state: RunState, save_assignments: Callable[[Location], None]) -> None:
        """A snapshot that can't be written is no reason to stop."""
        started = time.monotonic()
        if started < self._due:
            return
        try:
            self._save(state, save_assignments)
        except OSError as error:
            log.warning("The run goes on without this snapshot: %s", error)
        else:
            cost = time.monotonic() - started
            log.info("Saved a snapshot after iteration %d in %.2f s.", state.iteration, cost)
        now = time.monotonic()
        spacing = max(_LEAST_SECONDS, _RUN_TO_COST * (now - started))
        self._due = now + (spacing if self._seconds is None else self._seconds)

    def _save(self, state: RunState, save_assignments: Callable[[Location], None]) -> None:
        earlier = [name for name in self._folder.children() if name != _RESULT]
        snapshot = Snapshot(self._folder / f"{state.iteration:07d}-{uuid.uuid4().hex[:8]}")
        try:
            save_assignments(snapshot.assignments)
            (snapshot.folder / _STATE).write(state.to_bytes())
        except Exception:
            _discard(snapshot.folder)
            raise
        for name in earlier:
            _discard(self._folder / name)


def _discard(snapshot: Location) -> None:
    with suppress(OSError):
        (snapshot / _STATE).delete()
        snapshot.delete()
