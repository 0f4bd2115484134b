"""Topic weights for documents, given phi: theta's formula with expected counts, to a fixed point.

The fixed point is the one maximum of sum(log(theta · phi[w])) + sum(alpha · log(theta)). Nothing
is random, and a document's weights depend on its own words alone.
"""

from typing import NamedTuple

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import (
    LANES,
    Array,
    aligned_zeros,
    lane_row,
    offsets_of,
    owners_of,
    padded,
)
from lda_spark.sampling.compiler import ONE, ZERO, kernel, step
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.lanes import if_at_most, lane_sum, load, splat, store

_MAX_STEPS = 100
_TOLERANCE = 0.002
"""A document is done when a step changes its weights by less than this in all."""

_MOMENTUM = 0.5
"""Each step starts beyond the last one's result, which saves about two steps in five."""

_DEEPEST_FALL = 0.25
"""Momentum leaves a weight at least this share, since one near zero is slow to grow back."""

_GROUP = 4
_TWO, _THREE = np.uint64(2), np.uint64(3)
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
    def of(word_topic: Counts, alpha: Array, beta: float) -> Phi:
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


class _Work(NamedTuple):
    """Room for one document: two values per topic, then two per distinct word."""

    guess: Array
    pull: Array
    """The expected count of topic k is guess[k] · pull[k]."""

    dense_starts: Array
    dense_repeats: Array


def infer_weights(
    bags: Bags, phi: Phi, steps: int = _MAX_STEPS, votes: Array | None = None
) -> Array:
    """float32 [documents, topics]. A document without words gets the prior's mean.

    With `votes`, a token of word w counts as `votes[w]` tokens.
    """
    pairs, repeats = np.unique(owners_of(bags.offsets) << 32 | bags.words, return_counts=True)
    if votes is not None:
        repeats = repeats * votes[pairs.astype(np.uint32)]
    offsets = np.searchsorted(pairs, np.arange(len(bags) + 1) << 32)
    width = len(phi.alpha)
    weights = aligned_zeros(len(bags) * width, np.float32)
    longest = int(np.diff(offsets).max(initial=0))
    per_topic = (aligned_zeros(width, np.float32) for _ in range(2))
    per_word = (np.empty(longest + _GROUP, kind) for kind in (np.int64, np.float32))
    work = _Work(*per_topic, *per_word)
    _infer(offsets, pairs.astype(np.uint32), repeats.astype(np.float32), phi, weights, work, steps)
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
    width = len(phi.alpha)
    for document in range(len(offsets) - 1):
        row = document * width
        floor = _dot(theta, row, phi.base, 0, width)
        for token in range(offsets[document], offsets[document + 1]):
            start = phi.dense_starts[words[token]]
            if start >= 0:
                found[token] = floor + _dot(theta, row, phi.dense, start, width)
            else:
                found[token] = floor + _sparse_dot(theta, row, phi.sparse, words[token])


@kernel
def _infer(
    offsets: Array, words: Array, repeats: Array, phi: Phi, theta: Array, work: _Work, steps: int
) -> None:
    """Reorders each document's `words` and `repeats`."""
    guess, pull, dense_starts, dense_repeats = work
    width = len(phi.alpha)
    for document in range(len(offsets) - 1):
        row, first = document * width, offsets[document]
        dense_words, sparse_end = 0, first
        for i in range(first, offsets[document + 1]):
            start = phi.dense_starts[words[i]]
            if start >= 0:
                dense_starts[dense_words], dense_repeats[dense_words] = start, repeats[i]
                dense_words += 1
            else:
                words[sparse_end], repeats[sparse_end] = words[i], repeats[i]
                sparse_end += 1
        while dense_words % _GROUP:
            dense_starts[dense_words], dense_repeats[dense_words] = 0, 0
            dense_words += 1

        for k in range(0, width, LANES):
            even = if_at_most(load(phi.alpha, k), splat(0), splat(0), splat(1 / phi.topics))
            store(guess, k, even)
            store(theta, row + k, even)
            store(pull, k, splat(0))
        for _ in range(steps):
            floor = _dot(guess, 0, phi.base, 0, width)
            ratios = _pull_by_dense(phi.dense, dense_words, floor, work)
            for i in range(first, sparse_end):
                ratio = repeats[i] / (floor + _sparse_dot(guess, 0, phi.sparse, words[i]))
                _pull_by_sparse(phi.sparse, words[i], ratio, pull)
                ratios += ratio
            if _update(theta, row, ratios, phi, work) < _TOLERANCE:
                break


@step
def _dot(first: Array, first_start: int, second: Array, second_start: int, width: int) -> float:
    sums, k = splat(0), 0
    while k < width:
        sums = sums + load(first, first_start + k) * load(second, second_start + k)
        k += LANES
    return lane_sum(sums)  # type: ignore[no-any-return]


@step
def _sparse_dot(theta: Array, row: int, sparse: Counts, word: int) -> float:
    offsets, topics, values = sparse
    cell, mass = np.uint64(offsets[word]), np.float32(0)
    while cell < offsets[word + ONE]:
        mass += theta[np.uint64(row) + topics[cell]] * values[cell]
        cell += ONE
    return mass  # type: ignore[return-value]


@step
def _pull_by_sparse(sparse: Counts, word: int, ratio: float, pull: Array) -> None:
    offsets, topics, values = sparse
    cell = np.uint64(offsets[word])
    while cell < offsets[word + ONE]:
        pull[topics[cell]] += ratio * values[cell]
        cell += ONE


@step
def _pull_by_dense(dense: Array, words: int, floor: float, work: _Work) -> float:
    """Add each word's row times its ratio, repeats over probability. Returns the ratios' sum.

    Four words at a time share the loads and hide each other's latency.
    """
    guess, pull, starts, repeats = work
    ratios, i = np.float32(0), ZERO
    while i < words:
        a, b, c, d = starts[i], starts[i + ONE], starts[i + _TWO], starts[i + _THREE]
        sum_a = sum_b = sum_c = sum_d = splat(0)
        k = 0
        while k < len(guess):
            weights = load(guess, k)
            sum_a = sum_a + weights * load(dense, a + k)
            sum_b = sum_b + weights * load(dense, b + k)
            sum_c = sum_c + weights * load(dense, c + k)
            sum_d = sum_d + weights * load(dense, d + k)
            k += LANES
        ratio_a = repeats[i] / (floor + lane_sum(sum_a))
        ratio_b = repeats[i + ONE] / (floor + lane_sum(sum_b))
        ratio_c = repeats[i + _TWO] / (floor + lane_sum(sum_c))
        ratio_d = repeats[i + _THREE] / (floor + lane_sum(sum_d))
        k = 0
        while k < len(guess):
            first = splat(ratio_a) * load(dense, a + k) + splat(ratio_b) * load(dense, b + k)
            second = splat(ratio_c) * load(dense, c + k) + splat(ratio_d) * load(dense, d + k)
            store(pull, k, load(pull, k) + (first + second))
            k += LANES
        ratios += (ratio_a + ratio_b) + (ratio_c + ratio_d)
        i += _THREE + ONE
    return ratios  # type: ignore[return-value]


@step
def _update(theta: Array, row: int, ratios: float, phi: Phi, work: _Work) -> float:
    """Apply theta's formula and make the next guess. Returns how far off this guess was."""
    guess, pull, alpha = work.guess, work.pull, phi.alpha
    sums, changes, k = splat(0), splat(0), 0
    while k < len(alpha):
        expected = load(guess, k) * (load(pull, k) + splat(ratios) * load(phi.base, k))
        store(pull, k, expected + load(alpha, k))
        sums = sums + load(pull, k)
        k += LANES
    total, k = splat(lane_sum(sums)), 0
    while k < len(alpha):
        guessed, after = load(guess, k), load(pull, k) / total
        changes = changes + _larger(after - guessed, guessed - after)
        least = _larger(load(alpha, k) / total, after * splat(_DEEPEST_FALL))
        store(guess, k, _larger(least, after + splat(_MOMENTUM) * (after - load(theta, row + k))))
        store(theta, row + k, after)
        store(pull, k, splat(0))
        k += LANES
    return lane_sum(changes)  # type: ignore[no-any-return]


@step
def _larger(first: Array, second: Array) -> Array:
    return if_at_most(first, second, second, first)  # type: ignore[no-any-return]
