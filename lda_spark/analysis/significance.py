"""Intervals and tests for a trend's shares. docs/analysis.md explains the method.

A topic is absent from most documents and fills a few, and lengths vary a thousandfold. F and
chi-squared tests then find differences between random groups, so these tests take their null
distribution from shuffling the cells among the steps, by its first three moments.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincc, ndtr, ndtri, stdtrit

from lda_spark.analysis.moments import Moments
from lda_spark.arrays.layout import Array

CONFIDENCE = 0.95

_UPPER_TAIL = (1 + CONFIDENCE) / 2
_TINY = 1e-300
_LEAST_SKEW = 1e-3
_BEYOND_CHANCE = 2.5
"""In standard errors."""


@dataclass(frozen=True)
class Slopes:
    """By topic: the change in share for each unit of the column."""

    values: Array
    lower: Array
    upper: Array
    p_values: Array


def share_intervals(sums: Moments) -> tuple[Array, Array]:
    """Wilson's bounds [steps, topics], for as many cells as would give the variance that is seen.

    A small step may hold none of the documents that a topic fills, so no step counts as steadier
    than all steps are together.
    """
    shares, gaps = sums.shares, sums.shares - sums.overall
    squares = sums.size_squares[:, None]
    spread = np.maximum(sums.squares - 2 * gaps * sums.sized + gaps**2 * squares, 0)
    effective = sums.sizes**2 / sums.size_squares
    # The part of the spread that is left once the step's own share is fitted.
    left = (1 - 1 / effective) ** 2 * sums.cells / np.maximum(sums.cells - 1, 1) * (sums.cells > 1)
    widest = left[:, None] * squares * shares * (1 - shares)
    has_spread = widest.sum(axis=0) > 0
    pooled = np.where(has_spread, _ratio(spread.sum(axis=0), widest.sum(axis=0)), 1)
    dispersion = np.minimum(np.maximum(_ratio(spread, widest), pooled), 1)
    freedom = min(sums.units - 1, int(sums.cells.sum()) - len(sums.cells))
    reach = stdtrit(max(freedom, 1), _UPPER_TAIL) ** 2 * dispersion / effective[:, None]
    half = np.sqrt(reach * (shares * (1 - shares) + reach / 4))
    lower, upper = ((shares + reach / 2 + sign * half) / (1 + reach) for sign in (-1, 1))
    return np.clip(lower, 0, shares), np.clip(upper, shares, 1)


def difference_p_values(sums: Moments) -> Array:
    """By topic, of the hypothesis that all steps have the same share.

    The statistic sums the products of the excesses of two units in the same step. No unit meets
    itself, so it takes several to make a difference.
    """
    cells, total = sums.cells, sums.squares.sum(axis=0)
    count, steps, fractions = cells.sum(), len(cells), cells / cells.sum()
    if steps == 1 or steps == count:
        return np.ones(len(total))
    products = ((_step_excesses(sums) ** 2 - sums.squares) / fractions[:, None]).sum(axis=0)
    statistic = 1 + _ratio(products + sums.across, total) - (steps - 1) / (count - 1)

    pairs = (1 - 1 / cells) / (1 - 1 / count)
    triples = (1 - fractions) @ ((1 - 1 / cells) * (1 - 2 / cells))
    freedom = (1 - 2 * fractions) @ pairs + 1
    imbalance = (pairs / fractions) @ (1 - fractions) ** 3 - (1 - fractions @ fractions)
    fourth, cube = np.minimum(_ratio(sums.fourths, total**2), 1), _ratio(sums.cubes**2, total**3)
    sixth = fourth**1.5
    variance = 2 * freedom * (1 - fourth)
    third = 8 * triples * (1 - 3 * fourth + 2 * sixth) + 4 * (cube - sixth) * imbalance
    # A cell that dwarfs the rest still counts through the overall share, most from a tiny step.
    variance += 4 * fourth * (1 / cells).sum() / count
    third += 8 * sixth * (1 / cells**2).sum() / count

    variance, third = variance * _overlap_factor(sums, 2), third * _overlap_factor(sums, 3)
    statistic /= np.sqrt(max(1, _freedom_by_size(sums) / freedom))
    return np.where(variance * total > 0, _upper_tail(statistic, variance, third), 1)


def slopes_of(sums: Moments, numbers: Array) -> Slopes | None:
    """Of the line that fits the steps' shares, weighed by their tokens. NaN leaves a step out."""
    sizes = np.where(np.isnan(numbers), 0, sums.sizes)
    if len(np.unique(numbers[sizes > 0])) < 2:
        return None
    offsets = np.nan_to_num(numbers - sizes @ np.nan_to_num(numbers) / sizes.sum())
    span = np.abs(offsets).max()
    offsets /= span
    by_cells = offsets**2 @ sums.cells / sums.cells.sum()
    by_size, lean = _mean_by_size(sums, offsets**2), _mean_by_size(sums, offsets)
    shared = _correlations(sums) * (offsets @ sums.overlaps @ offsets) / sums.cells.sum()
    total, moved = sums.squares.sum(axis=0), offsets @ _step_excesses(sums)
    factor = np.maximum(max(by_cells, by_size or 0) + shared, 0)
    # If the longest cells lie at one end and happen to lack a topic, its spread comes out low too.
    total = total + np.maximum(-_ratio(moved * sums.cubes * (lean or 0), total * factor), 0)
    scale = sizes @ offsets**2 * span
    values, errors = moved / scale, np.sqrt(total * factor) / scale
    half = ndtri(_UPPER_TAIL) * errors
    return Slopes(values, values - half, values + half, 2 * ndtr(-_ratio(np.abs(values), errors)))


def q_values(p_values: Array) -> Array:
    """Benjamini and Hochberg's: the least false discovery rate at which each test passes."""
    order = np.argsort(-p_values, kind="stable")
    found = np.empty(len(order))
    found[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return found


def _step_excesses(sums: Moments) -> Array:
    excesses: Array = (sums.shares - sums.overall) * sums.sizes[:, None]
    return excesses


def _freedom_by_size(sums: Moments) -> float:
    """What the statistic's degrees of freedom are if longer cells have larger excesses.

    Shuffling alone would take a small step of long documents for a different one.
    """
    squares, fourths = sums.size_squares, sums.size_fourths
    within = (squares**2 - fourths) @ (sums.cells.sum() / sums.cells - 1) ** 2
    between = squares.sum() ** 2 - squares @ squares
    return float((within + between) / max(squares.sum() ** 2 - fourths.sum(), _TINY))


def _mean_by_size(sums: Moments, values: Array) -> float | None:
    """Of a value for each step, weighed by squared sizes, unless shuffling could explain it."""
    fractions, squares = sums.cells / sums.cells.sum(), sums.size_squares.sum()
    plain, weighed = values @ fractions, values @ sums.size_squares / squares
    error = np.sqrt((values - plain) ** 2 @ fractions * sums.size_fourths.sum()) / squares
    return float(weighed) if abs(weighed - plain) > _BEYOND_CHANCE * error else None


def _correlations(sums: Moments) -> Array:
    """By topic, between the excesses that a cluster has in two steps."""
    variances = sums.squares.sum(axis=0) / sums.cells.sum()
    return np.clip(_ratio(sums.across, variances * sums.overlaps.sum()), 0, 1)


def _overlap_factor(sums: Moments, power: int) -> Array:
    """By topic, how clusters that span steps change this moment of the statistic."""
    if not sums.overlaps.any():
        return np.ones(len(sums.overall))
    roots = np.sqrt(sums.cells)
    centring = np.eye(len(roots)) - np.outer(roots, roots) / sums.cells.sum()
    linked = np.linalg.eigvalsh(centring @ (sums.overlaps / np.outer(roots, roots)) @ centring)
    scales = np.maximum(1 + np.outer(linked, _correlations(sums)), 0)
    factors: Array = np.maximum((scales**power).sum(axis=0) - 1, 0) / (len(roots) - 1)
    return factors


def _upper_tail(values: Array, variance: Array, third: Array) -> Array:
    """Of the gamma distribution with mean 0 and these moments: Pearson's type III."""
    shape = 4 / np.maximum(_ratio(third, variance**1.5), _LEAST_SKEW) ** 2
    tail: Array = gammaincc(shape, np.maximum(shape + values * np.sqrt(_ratio(shape, variance)), 0))
    return tail


def _ratio(values: Array, divisors: Array) -> Array:
    """0 where the divisor is."""
    ratios: Array = np.divide(values, divisors, out=np.zeros(values.shape), where=divisors > 0)
    return ratios
