"""Which documents a model has learned, in a record whose size doesn't grow with the corpus."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.corpus.selection import Selection
from lda_spark.model.model import Model

MAX_KEYS = 2**17
_TABLE = "learned_documents"


@dataclass(frozen=True)
class Learned:
    keys: Array
    """The lowest keys of the training documents, rising. Keys are hashes, so this is a sample."""

    holdouts: dict[int, float]
    """By seed, the fraction that every run with that seed kept out."""

    @staticmethod
    def of(training: Bags, selection: Selection) -> Learned:
        return Learned(lowest(training.keys, MAX_KEYS), {selection.seed: selection.holdout})

    @staticmethod
    def by(model: Model) -> Learned:
        keys = model.tables[_TABLE]["key"].to_numpy().view(np.uint64)
        return Learned(keys, dict(model.manifest.holdouts))

    def __add__(self, other: Learned) -> Learned:
        holdouts = {
            seed: min(self.holdouts.get(seed, 1), other.holdouts.get(seed, 1))
            for seed in sorted(self.holdouts | other.holdouts)
        }
        return Learned(lowest(np.append(self.keys, other.keys), MAX_KEYS), holdouts)

    def recorded_in(self, model: Model) -> Model:
        tables = {**model.tables, _TABLE: pa.table({"key": self.keys.view(np.int64)})}
        return replace(
            model, tables=tables, manifest=replace(model.manifest, holdouts=self.holdouts)
        )

    def can_tell(self, bags: Bags) -> Array:
        """For which documents the keys show whether they were learned."""
        is_in_range = len(self.keys) < MAX_KEYS or bags.keys <= self.keys[-1]
        return is_in_range & (bags.lengths > 0)

    def seen(self, bags: Bags) -> Array:
        """The documents that were certainly learned."""
        return among(bags.keys, self.keys)

    def unseen(self, bags: Bags) -> Array:
        """The documents that were certainly not learned."""
        held_out = [Selection(*run).held_out(bags) for run in self.holdouts.items()]
        return np.all(held_out, axis=0) | (self.can_tell(bags) & ~self.seen(bags))


def among(keys: Array, rising: Array) -> Array:
    return np.searchsorted(rising, keys, side="right") > np.searchsorted(rising, keys)


def lowest(keys: Array, most: int) -> Array:
    """Each once, rising."""
    keys = np.sort(keys, kind="stable")  # It merges runs that are already sorted.
    return np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))[:most]
