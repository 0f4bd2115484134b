"""The sums over a trend's cells. They are of integers, so no order of rows changes them.

A cell's excess in a topic is its tokens there, less those that the overall share would give it.
"""

from dataclasses import dataclass, replace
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
_NEAR_ENOUGH = 0.25
"""In standard deviations. Cubes and fourths only shape a tail, so a centre this near serves."""

type _Sums = dict[str, Array]
"""Each array is the high bits stacked on the low bits, since the totals may outgrow an int64."""


@dataclass(frozen=True)
class Moments:
    """Of the steps that have documents. Tokens count in units of the largest cell."""

    filled: list[int]
    """Their numbers among all steps."""

    documents: list[int]
    left_out: int
    """Documents that have no step."""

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


@dataclass(frozen=True)
class Grid:
    """What turns cells into integers."""

    steps: int
    largest: int
    """No cell has more tokens."""

    centre: Array
    """[topics]: a guess at the overall shares. A good one saves a second pass."""

    is_clustered: bool


def moments_of(cells: Batches[Cells], grid: Grid) -> Moments | None:
    """None if no cell has a step."""
    sums = _about_centre(cells, grid)
    if sums is None:
        return None
    is_far = (sums.overall - grid.centre) ** 2 * sums.size_squares.sum() > (
        _NEAR_ENOUGH**2 * sums.squares.sum(axis=0)
    )
    if is_far.any() or sums.overlaps.any():
        return _about_centre(cells, replace(grid, centre=sums.overall))
    return sums


def _about_centre(cells: Batches[Cells], grid: Grid) -> Moments | None:
    """The squares are then moved to the overall shares, and the higher powers aren't."""
    found = cells.map(partial(_measure, grid)).reduce(_added, {})
    if "parts" not in found:
        return None
    sums = {name: high * 2.0**_LOW_BITS + low for name, (high, low) in found.items()}
    products = {name: values / 4.0**_BITS for name, values in sums.items()}
    filled = np.flatnonzero(sums["counts"][:-1, 0])
    documents, count, tokens = sums["counts"][filled].astype(np.int64).T
    parts = sums["parts"][filled]
    overall = parts.sum(axis=0) / parts.sum()
    shift = overall - grid.centre.astype(np.float32)
    squares, sized, (size_squares, size_fourths) = (
        products["squares"][filled],
        products["sized"][filled],
        products["size_powers"][filled].T,
    )
    moved = sized - shift * size_squares[:, None]
    return Moments(
        filled=filled.tolist(),
        documents=documents.tolist(),
        left_out=int(sums["counts"][-1, 0]),
        cells=count,
        sizes=tokens / grid.largest,
        size_squares=size_squares,
        size_fourths=size_fourths,
        shares=parts / parts.sum(axis=1, keepdims=True),
        overall=overall,
        squares=np.maximum(squares - shift * (sized + moved), 0),
        sized=moved,
        cubes=products["cubes"],
        fourths=products["fourths"],
        across=products.get("across", np.zeros(len(overall))),
        overlaps=sums.get("overlaps", np.zeros((grid.steps, grid.steps)))[np.ix_(filled, filled)],
        units=int(sums.get("units", count).sum()),
    )


def _measure(grid: Grid, cells: Cells) -> _Sums:
    steps = grid.steps
    counts = np.column_stack([cells.documents, np.ones(len(cells), np.int64), cells.tokens])
    sums = {"counts": _split(sums_by(cells.steps, steps + 1, counts))}
    if (cells.steps == steps).any():
        cells = cells.take(cells.steps < steps)
    for some in cells.slices(_MOST_CELLS):
        sizes, excesses = _scaled(some, grid)
        squares, size_squares = excesses * excesses, sizes * sizes
        size_powers = np.column_stack([size_squares, _shortened(size_squares) ** 2])
        short = _shortened(squares)
        found = {
            "parts": some.parts_by(some.steps, steps),
            "size_powers": sums_by(some.steps, steps, size_powers),
            "squares": sums_by(some.steps, steps, squares),
            "sized": sums_by(some.steps, steps, excesses, sizes),
            "cubes": np.einsum("ck,ck->k", short, excesses),
            "fourths": np.einsum("ck,ck->k", short, short),
        }
        sums = _added(sums, {name: _split(values) for name, values in found.items()})
    if grid.is_clustered and len(cells):
        sums |= _between_steps(cells, grid)
    return sums


def _between_steps(cells: Cells, grid: Grid) -> _Sums:
    units, steps = unit_numbers(cells), grid.steps
    present = csr_array((np.ones(len(cells), np.int64), (units, cells.steps)), (len(units), steps))
    overlaps = (present.T @ present).toarray()
    np.fill_diagonal(overlaps, 0)
    is_spread = np.bincount(units)[units] > 1
    _, excesses = _scaled(cells.take(is_spread), grid)
    _, owners = np.unique(units[is_spread], return_inverse=True)
    whole = sums_by(owners, len(owners), excesses)
    return {
        "across": _split(excesses * (whole[owners] - excesses)).sum(axis=1),
        "overlaps": _split(overlaps),
        "units": _split(units[-1:] + 1),
    }


def _scaled(cells: Cells, grid: Grid) -> tuple[Array, Array]:
    """The tokens and the excesses, as integers of up to _BITS bits."""
    sizes = np.ceil(cells.tokens * (2**_BITS / grid.largest)).astype(np.float32)
    excesses = cells.weights - grid.centre.astype(np.float32)
    excesses *= sizes[:, None]
    return sizes.astype(np.int64), np.rint(excesses, out=excesses).astype(np.int64)


def _shortened(products: Array) -> Array:
    short: Array = products + 2 ** (_BITS - 1)
    short >>= _BITS
    return short


def _split(sums: Array) -> Array:
    return np.stack([sums >> _LOW_BITS, sums & (2**_LOW_BITS - 1)])


def _added(first: _Sums, second: _Sums) -> _Sums:
    return first | {name: first.get(name, 0) + values for name, values in second.items()}
