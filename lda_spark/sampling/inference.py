"""Topic weights for documents, given phi: theta's formula with expected counts, to a fixed point.

Nothing is random, and a document's weights depend on its own words alone.
"""

from typing import NamedTuple

import numpy as np

from lda_spark.sampling.bags import Bags
from lda_spark.sampling.compiler import ONE, kernel, step
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.layout import (
    LANES,
    Array,
    aligned_zeros,
    lane_row,
    offsets_of,
    owners_of,
    padded,
)
from lda_spark.sampling.vectors import if_at_most, lane_sum, load, splat, store

_MAX_STEPS = 100
_TOLERANCE = 0.002
"""A document is done when a step changes its weights by less than this in all."""

_ALL_DENSE_CELLS = 16_000_000
_DENSE_SHARE = 12


class Phi(NamedTuple):
    """phi[w, k] = base[k] + a cell of `sparse`, or of `dense` for a word with many topics."""

    base: Array
    sparse: Counts
    dense_starts: Array
    dense: Array
    alpha: Array
    topics: int

    @staticmethod
    def of(word_topic: Counts, alpha: Array, beta: float) -> "Phi":
        topics, width, words = len(alpha), padded(len(alpha)), word_topic.words
        scale = 1 / (word_topic.topic_totals(topics) + words * beta)
        values = (word_topic.values * scale[word_topic.topics]).astype(np.float32)
        lengths = np.diff(word_topic.offsets)
        is_dense = (lengths >= width // _DENSE_SHARE) | (words * width <= _ALL_DENSE_CELLS)
        starts = np.where(is_dense, offsets_of(is_dense)[:-1] * width, -1)
        dense = aligned_zeros(int(is_dense.sum()) * width, np.float32)
        cells = np.repeat(starts, lengths)
        in_dense = cells >= 0
        dense[(cells + word_topic.topics)[in_dense]] = values[in_dense]
        sparse = word_topic._replace(values=values)
        return Phi(lane_row(beta * scale), sparse, starts, dense, lane_row(alpha), topics)


def infer_weights(bags: Bags, phi: Phi) -> Array:
    """float32 [documents, topics]. A document without words gets the prior's mean."""
    pairs, repeats = np.unique(owners_of(bags.offsets) << 32 | bags.words, return_counts=True)
    offsets = np.searchsorted(pairs, np.arange(len(bags) + 1) << 32)
    width = len(phi.alpha)
    weights = aligned_zeros(len(bags) * width, np.float32)
    longest = int(np.diff(offsets).max(initial=0))
    scratch = (aligned_zeros(width, np.float32), np.empty(longest, np.float32))
    _infer(offsets, pairs.astype(np.uint32), repeats.astype(np.float32), phi, weights, *scratch)
    return weights.reshape(len(bags), width)[:, : phi.topics]


def token_probabilities(bags: Bags, weights: Array, phi: Phi) -> Array:
    """float32 [tokens]: the sum over topics of the document's weight times phi."""
    theta = np.zeros((len(bags), len(phi.alpha)), np.float32)
    theta[:, : phi.topics] = weights
    found = np.empty(len(bags.words), np.float32)
    _probabilities(bags.offsets, bags.words.astype(np.uint32), phi, theta.ravel(), found)
    return found


@kernel
def _probabilities(offsets: Array, words: Array, phi: Phi, theta: Array, found: Array) -> None:
    for document in range(len(offsets) - 1):
        row = document * len(phi.alpha)
        floor = _dot(theta, row, phi.base, 0, len(phi.alpha))
        for token in range(offsets[document], offsets[document + 1]):
            found[token] = floor + _word_mass(phi, words[token], theta, row)


@kernel
def _infer(
    offsets: Array, words: Array, repeats: Array, phi: Phi, theta: Array, pull: Array, ratios: Array
) -> None:
    width = len(phi.alpha)
    for document in range(len(offsets) - 1):
        row, first, end = document * width, offsets[document], offsets[document + 1]
        for k in range(0, width, LANES):
            store(theta, row + k, load(phi.alpha, k))
        for _ in range(_MAX_STEPS):
            # The expected count of topic k is theta[k] · pull[k].
            floor, all_ratios = _dot(theta, row, phi.base, 0, width), 0.0
            for i in range(first, end):
                ratios[i - first] = repeats[i] / (floor + _word_mass(phi, words[i], theta, row))
                all_ratios += ratios[i - first]
            for k in range(0, width, LANES):
                store(pull, k, splat(all_ratios) * load(phi.base, k))
            for i in range(first, end):
                _add_word(phi, words[i], ratios[i - first], pull)
            if _update(theta, row, pull, phi.alpha) < _TOLERANCE:
                break


@step
def _dot(first: Array, first_start: int, second: Array, second_start: int, width: int) -> float:
    sums, k = splat(0), 0
    while k < width:
        sums = sums + load(first, first_start + k) * load(second, second_start + k)
        k += LANES
    return lane_sum(sums)  # type: ignore[no-any-return]


@step
def _word_mass(phi: Phi, word: int, theta: Array, row: int) -> float:
    if phi.dense_starts[word] >= 0:
        return _dot(theta, row, phi.dense, phi.dense_starts[word], len(phi.alpha))
    offsets, topics, values = phi.sparse
    cell, mass = np.uint64(offsets[word]), np.float32(0)
    while cell < offsets[word + ONE]:
        mass += theta[np.uint64(row) + topics[cell]] * values[cell]
        cell += ONE
    return mass  # type: ignore[return-value]


@step
def _add_word(phi: Phi, word: int, ratio: float, pull: Array) -> None:
    start, k = phi.dense_starts[word], 0
    if start >= 0:
        while k < len(pull):
            store(pull, k, load(pull, k) + splat(ratio) * load(phi.dense, start + k))
            k += LANES
        return
    offsets, topics, values = phi.sparse
    cell = np.uint64(offsets[word])
    while cell < offsets[word + ONE]:
        pull[topics[cell]] += ratio * values[cell]
        cell += ONE


@step
def _update(theta: Array, row: int, pull: Array, alpha: Array) -> float:
    """Apply theta's formula, and return the sum of the changes."""
    sums, changes = splat(0), splat(0)
    for k in range(0, len(alpha), LANES):
        weight = load(theta, row + k) * load(pull, k) + load(alpha, k)
        store(pull, k, weight)
        sums = sums + weight
    total = splat(lane_sum(sums))
    for k in range(0, len(alpha), LANES):
        before, after = load(theta, row + k), load(pull, k) / total
        changes = changes + if_at_most(before, after, after - before, before - after)
        store(theta, row + k, after)
    return lane_sum(changes)  # type: ignore[no-any-return]
