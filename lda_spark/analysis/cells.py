"""The rows that a trend is computed from: documents, or what a cluster has in one step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
from scipy.sparse import csc_array

from lda_spark.analysis.steps import Steps
from lda_spark.analysis.values import Values
from lda_spark.analysis.weights import scored_rows, weights_column, weights_of
from lda_spark.arrays.layout import Array
from lda_spark.corpus.fingerprints import value_hashes

# Tokens are summed as integers, so that the partitioning can't change the result.
PARTS_PER_TOKEN = 2**24

_ALONE = -1
_WEIGHTS_AT_ONCE = 2**18
"""So that the arrays made of them stay in the CPU's cache."""


@dataclass(frozen=True)
class Cells:
    steps: Array
    clusters: Array
    """Hashes, or _ALONE for a document that is a unit by itself."""

    documents: Array
    tokens: Array
    weights: Array
    """float32 [cells, topics]."""

    def __len__(self) -> int:
        return len(self.steps)

    def take(self, rows: Array | slice) -> Cells:
        return Cells(*(getattr(self, field.name)[rows] for field in fields(self)))

    def slices(self, most: int) -> Iterator[Cells]:
        size = max(1, min(most, _WEIGHTS_AT_ONCE // self.weights.shape[1]))
        return (self.take(slice(first, first + size)) for first in range(0, len(self), size))

    def parts_by(self, groups: Array, count: int) -> Array:
        """int64 [count, topics]: each group's tokens, in PARTS_PER_TOKEN."""
        parts = (self.weights * np.float32(PARTS_PER_TOKEN)).astype(np.int64)
        return sums_by(groups, count, parts, self.tokens)


def sums_by(groups: Array, count: int, rows: Array, factors: Array | None = None) -> Array:
    """The sum of each group's rows of integers, each row times its factor."""
    factors = np.ones(len(groups), np.int64) if factors is None else factors
    starts = np.arange(len(groups) + 1, dtype=groups.dtype)
    members = csc_array((factors, groups, starts), (count, len(groups)))
    sums: Array = members @ rows
    return sums


def document_cells(
    column: str, cluster: str | None, steps: Steps, topics: int, rows: pa.RecordBatch
) -> Cells:
    rows = scored_rows(rows)
    weights, clusters = weights_of(rows, topics), np.full(len(rows), _ALONE)
    if weights_column(rows.schema) != "weights":
        weights /= weights.sum(axis=1, keepdims=True)
    if cluster is not None:
        names = Values.of(rows[cluster])
        clusters = np.where(names.is_present, value_hashes(names.labels), _ALONE)[names.of_rows]
    places, tokens = steps.of_rows(Values.of(rows[column])), rows["tokens"].to_numpy()
    return Cells(places, clusters, np.ones(len(rows), np.int64), tokens.astype(np.int64), weights)


@dataclass(frozen=True)
class Pieces:
    """Sums by cluster and step, of some of the documents."""

    keys: Array
    """[pieces, 2]: the cluster and the step."""

    sums: Array
    """[pieces, 2 + topics]: documents, tokens, and each topic's parts."""


def scatter_clusters(count: int, batches: Iterable[Cells]) -> Iterator[tuple[int, Pieces]]:
    for cells in batches:
        keys, places = _distinct(cells.clusters, cells.steps)
        counts = sums_by(places, len(keys), np.column_stack([cells.documents, cells.tokens]))
        sums = np.hstack([counts, cells.parts_by(places, len(keys))])
        targets = np.where(keys[:, 0] == _ALONE, np.arange(len(keys)), keys[:, 0]) % count
        for target in np.unique(targets).tolist():
            yield target, Pieces(keys[targets == target], sums[targets == target])


def cluster_cells(batches: Iterable[Pieces]) -> Iterator[Cells]:
    """A cell for each cluster and step. A cluster's cells are side by side, in one batch."""
    if not (pieces := list(batches)):
        return
    keys, places = _distinct(*np.concatenate([piece.keys for piece in pieces]).T)
    sums, first = np.zeros((len(keys), pieces[0].sums.shape[1]), np.int64), 0
    for piece in pieces:
        sums[places[first : first + len(piece.keys)]] += piece.sums
        first += len(piece.keys)
    weights = (sums[:, 2:] / (sums[:, 1:2] * PARTS_PER_TOKEN)).astype(np.float32)
    yield Cells(keys[:, 1], keys[:, 0], sums[:, 0].copy(), sums[:, 1].copy(), weights)


def unit_numbers(cells: Cells) -> Array:
    """From 0, for cells that `cluster_cells` made."""
    is_first = (np.diff(cells.clusters, prepend=_ALONE) != 0) | (cells.clusters == _ALONE)
    numbers: Array = np.cumsum(is_first) - 1
    return numbers


def _distinct(clusters: Array, steps: Array) -> tuple[Array, Array]:
    """The different pairs in order, and each row's place among them. Lone documents all differ."""
    order = np.lexsort((steps, clusters))
    keys = np.column_stack([clusters, steps])[order]
    is_first = np.diff(keys, axis=0, prepend=_ALONE).any(axis=1) | (keys[:, 0] == _ALONE)
    places = np.empty(len(order), np.int64)
    places[order] = np.cumsum(is_first) - 1
    return keys[is_first], places
