"""The two passes over a trend's cells. Both sum integers, so no order of rows changes them.

A cell's excess in a topic is its tokens there, less those that the overall share would give it.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from lda_spark.analysis.cells import Cells, sums_by, unit_numbers
from lda_spark.arrays.layout import Array
from lda_spark.protocols.batches import Batches

_BITS = 23
"""Of an excess. A product of two has twice as many, which leaves room to sum a slice of them."""

_MOST_CELLS = 2**16
_LOW_BITS = 31

type _Sums = dict[str, Array]
"""Each array is the high bits stacked on the low bits, since the totals may outgrow an int64."""


@dataclass(frozen=True)
class Totals:
    """By step. The last is for documents that have none."""

    documents: Array
    cells: Array
    tokens: Array
    parts: Array
    """[steps, topics]."""

    largest: int
    """The most tokens in a cell."""

    @staticmethod
    def of(steps: int, cells: Cells) -> Totals:
        counts = np.column_stack([cells.documents, np.ones(len(cells), np.int64), cells.tokens])
        parts = np.zeros((steps + 1, cells.weights.shape[1]), np.int64)
        for some in cells.slices(_MOST_CELLS):
            parts += some.parts_by(some.steps, steps + 1)
        documents, count, tokens = sums_by(cells.steps, steps + 1, counts).T
        largest = int(cells.tokens[cells.steps < steps].max(initial=0))
        return Totals(documents, count, tokens, parts, largest)

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            self.documents + other.documents,
            self.cells + other.cells,
            self.tokens + other.tokens,
            self.parts + other.parts,
            max(self.largest, other.largest),
        )


@dataclass(frozen=True)
class Moments:
    """Of the steps that have documents. Tokens count in units of the largest cell."""

    cells: Array
    sizes: Array
    """[steps]: the sum of the cells' tokens."""

    size_squares: Array
    size_fourths: Array

    shares: Array
    """[steps, topics]."""

    overall: Array
    """[topics]: the share in all steps together."""

    squares: Array
    """[steps, topics]: the sum of the squared excesses."""

    sized: Array
    """[steps, topics]: the sum of each excess times its cell's tokens."""

    cubes: Array
    fourths: Array
    """[topics]."""

    across: Array
    """[topics]: the sum of the products of two excesses that one cluster has in different steps."""

    overlaps: Array
    """[steps, steps]: how many clusters are in both, and 0 on the diagonal."""

    units: int
    """Clusters, or documents."""


def moments_of(cells: Batches[Cells], totals: Totals, is_clustered: bool) -> Moments:
    steps = len(totals.cells) - 1
    filled = np.flatnonzero(totals.cells[:steps])
    parts = totals.parts[filled]
    overall = parts.sum(axis=0) / parts.sum()
    measure = partial(_measure, steps, overall.astype(np.float32), totals.largest, is_clustered)
    found = cells.map(measure).reduce(_added, {})
    sums = {name: high * 2.0**_LOW_BITS + low for name, (high, low) in found.items()}
    products = {name: values / 4.0**_BITS for name, values in sums.items()}
    return Moments(
        cells=totals.cells[filled],
        sizes=totals.tokens[filled] / totals.largest,
        size_squares=products["size_powers"][filled, 0],
        size_fourths=products["size_powers"][filled, 1],
        shares=parts / parts.sum(axis=1, keepdims=True),
        overall=overall,
        squares=products["squares"][filled],
        sized=products["sized"][filled],
        cubes=products["cubes"],
        fourths=products["fourths"],
        across=products.get("across", np.zeros(len(overall))),
        overlaps=sums.get("overlaps", np.zeros((steps, steps)))[np.ix_(filled, filled)],
        units=int(sums.get("units", totals.cells[filled]).sum()),
    )


def _measure(steps: int, overall: Array, largest: int, is_clustered: bool, cells: Cells) -> _Sums:
    if (cells.steps == steps).any():
        cells = cells.take(cells.steps < steps)
    sums: _Sums = {}
    for some in cells.slices(_MOST_CELLS):
        sizes, excesses = _scaled(some, overall, largest)
        squares, size_squares = excesses * excesses, sizes * sizes
        size_powers = np.column_stack([size_squares, _shortened(size_squares) ** 2])
        short = _shortened(squares)
        found = {
            "size_powers": sums_by(some.steps, steps, size_powers),
            "squares": sums_by(some.steps, steps, squares),
            "sized": sums_by(some.steps, steps, excesses, sizes),
            "cubes": np.einsum("ck,ck->k", short, excesses),
            "fourths": np.einsum("ck,ck->k", short, short),
        }
        sums = _added(sums, {name: _split(values) for name, values in found.items()})
    if is_clustered and len(cells):
        sums |= _between_steps(cells, steps, overall, largest)
    return sums


def _between_steps(cells: Cells, steps: int, overall: Array, largest: int) -> _Sums:
    units = unit_numbers(cells)
    present = csr_array((np.ones(len(cells), np.int64), (units, cells.steps)), (len(units), steps))
    overlaps = (present.T @ present).toarray()
    np.fill_diagonal(overlaps, 0)
    is_spread = np.bincount(units)[units] > 1
    _, excesses = _scaled(cells.take(is_spread), overall, largest)
    _, owners = np.unique(units[is_spread], return_inverse=True)
    whole = sums_by(owners, len(owners), excesses)
    return {
        "across": _split(excesses * (whole[owners] - excesses)).sum(axis=1),
        "overlaps": _split(overlaps),
        "units": _split(units[-1:] + 1),
    }


def _scaled(cells: Cells, overall: Array, largest: int) -> tuple[Array, Array]:
    """The tokens and the excesses, as integers of up to _BITS bits."""
    sizes = np.ceil(cells.tokens * (2**_BITS / largest)).astype(np.float32)
    excesses = cells.weights - overall
    excesses *= sizes[:, None]
    return sizes.astype(np.int64), np.rint(excesses, out=excesses).astype(np.int64)


def _shortened(products: Array) -> Array:
    return (products + 2 ** (_BITS - 1)) >> _BITS


def _split(sums: Array) -> Array:
    return np.stack([sums >> _LOW_BITS, sums & (2**_LOW_BITS - 1)])


def _added(first: _Sums, second: _Sums) -> _Sums:
    return first | {name: first.get(name, 0) + values for name, values in second.items()}
