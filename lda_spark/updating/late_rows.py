"""Leaving out of a batch the documents that the model has already learned.

A model keeps the keys of its latest training documents. They are taken before boilerplate goes,
since a later batch may find more of that.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import Reading
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import UserError
from lda_spark.evaluation.learned import Learned, among, lowest
from lda_spark.model.model import Model

MAX_RECENT_KEYS = 2**21
_TABLE = "recent_documents"
_NO_KEYS = np.empty(0, np.uint64)

_LEAST_SAMPLE = 20
_REFUSED_SHARE, _REPORTED_SHARE = 0.5, 0.05


def recent_documents(reading: Reading, parent: Model | None) -> dict[str, pa.Table]:
    """The table of a model that has learned this reading, with the newest batch first."""
    keys = reading.batches.map(partial(_training_keys, reading.selection)).reduce(_union, _NO_KEYS)
    older = _recent(parent) if parent else _NO_KEYS
    recent = np.append(keys, older[~among(older, keys)])[:MAX_RECENT_KEYS]
    return {_TABLE: pa.table({"key": recent.view(np.int64)})}


def unlearned(reading: Reading, model: Model) -> tuple[Reading, list[str]]:
    """The reading with no learned document to train on, and warnings. Every row is still scored."""
    find = partial(_Overlap.of, Learned.by(model), np.sort(_recent(model)), reading.selection)
    overlap = reading.batches.map(find).reduce(_Overlap.__add__, _Overlap(_NO_KEYS))
    warnings = overlap.warnings()
    if not len(overlap.keys):
        return reading, warnings
    distinct = reading.distinct.map(partial(_emptied, overlap.keys))
    used = distinct.map(partial(_count_training, reading.selection)).reduce(int.__add__, 0)
    counts = {"used": used, "already_learned": reading.documents["used"] - used}
    return replace(reading, distinct=distinct, documents=reading.documents | counts), warnings


@dataclass(frozen=True)
class _Overlap:
    keys: Array
    """Of the training rows that are known to be learned, rising."""

    rows: int = 0
    sampled: int = 0
    """The rows that the model's sample of all its documents can tell about."""

    in_sample_alone: int = 0

    @staticmethod
    def of(sample: Learned, recent: Array, selection: Selection, batch: Tokenised) -> _Overlap:
        bags, is_training = batch.bags, selection.training(batch.bags)
        is_recent, in_sample = among(batch.whole_keys, recent), sample.seen(bags)
        kinds = True, sample.can_tell(bags), in_sample & ~is_recent
        keys = lowest(bags.keys[is_training & (is_recent | in_sample)], MAX_RECENT_KEYS)
        return _Overlap(keys, *(int((is_training & kind).sum()) for kind in kinds))

    def __add__(self, other: _Overlap) -> _Overlap:
        return _Overlap(
            np.union1d(self.keys, other.keys),
            self.rows + other.rows,
            self.sampled + other.sampled,
            self.in_sample_alone + other.in_sample_alone,
        )

    def warnings(self) -> list[str]:
        """Refuses a batch that would mostly be learned again."""
        if self.sampled < _LEAST_SAMPLE:
            return []
        missed = self.in_sample_alone / self.sampled - self.in_sample_alone / self.rows
        problem = (
            f"About {missed:.0%} of these documents were learned before, and the model can't tell "
            f"which: it recognises at most its latest {MAX_RECENT_KEYS:,}."
        )
        if missed > _REFUSED_SHARE:
            raise UserError(f"{problem} Give only the new rows, for instance with --where.")
        return [f"{problem} They count twice."] * (missed > _REPORTED_SHARE)


def _recent(model: Model) -> Array:
    if _TABLE not in model.tables:
        return _NO_KEYS
    return model.tables[_TABLE]["key"].to_numpy().view(np.uint64)  # type: ignore[no-any-return]


def _training_keys(selection: Selection, batch: Tokenised) -> Array:
    return lowest(batch.whole_keys[selection.training(batch.bags)], MAX_RECENT_KEYS)


def _union(first: Array, second: Array) -> Array:
    return lowest(np.append(first, second), MAX_RECENT_KEYS)


def _count_training(selection: Selection, batch: Tokenised) -> int:
    return int(selection.training(batch.bags).sum())


def _emptied(keys: Array, batch: Tokenised) -> Tokenised:
    bags = batch.bags
    return replace(batch, bags=bags.keep_tokens(np.repeat(~among(bags.keys, keys), bags.lengths)))
