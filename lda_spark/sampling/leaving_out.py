"""Leave-one-out likelihood ratios: the topics as they are, against each deletion and merge."""

from typing import NamedTuple

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.compiler import kernel, step
from lda_spark.sampling.counts import Counts

LEAP = 2.0**200
"""A product of ratios is kept within this factor of 1, which spares a logarithm for each."""

_TOKENS_BETWEEN_LEAPS = 8
_TINY = 1e-20


class Documents(NamedTuple):
    """All of their counts, and some of their tokens: `offsets[m]:offsets[m + 1]`, by word."""

    doc_topic: Counts
    offsets: Array
    words: Array
    assignments: Array


class Estimates(NamedTuple):
    """phi[w, k] = (word_topic[w, k] + smoothing[w]) / masses[k]."""

    word_topic: Counts
    smoothing: Array
    masses: Array
    shares: Array
    alpha: Array


class Losses(NamedTuple):
    """For each deletion and then each merge, the likelihood ratio is ratios · LEAP^leaps."""

    ratios: Array
    leaps: Array
    bequests: Array
    """[topics, topics]: how many of the first's tokens the second would get."""


def losses_of(
    documents: Documents, estimates: Estimates, pairs: Array, part: int, parts: int
) -> Losses:
    """Over one in `parts` of the documents. `pairs` is int64 [pairs, 2]."""
    topics, chosen = len(estimates.alpha), np.arange(part, len(documents.offsets) - 1, parts)
    moves = topics + len(pairs)
    losses = Losses(np.ones(moves), np.zeros(moves), np.zeros((topics, topics)))
    work = np.zeros(topics), np.zeros(topics), np.zeros(len(pairs), np.int64)
    _add_losses(documents, chosen, estimates, 1 / estimates.masses, pairs, losses, *work)
    return losses


@kernel
def _add_losses(
    documents: Documents,
    chosen: Array,
    estimates: Estimates,
    scales: Array,
    pairs: Array,
    losses: Losses,
    theta: Array,
    phi: Array,
    present: Array,
) -> None:
    doc_topic, offsets, words, assignments = documents
    word_topic, smoothing, masses, shares, alpha = estimates
    ratios, leaps, bequests = losses
    topics = len(alpha)
    for document in chosen:
        for k in range(topics):
            theta[k] = alpha[k]
        _add_row(doc_topic, document, theta)
        weight = 0.0
        for k in range(topics):
            weight += theta[k]
        # A merge changes next to nothing for a document that has neither topic.
        merges = 0
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0], pairs[pair, 1]
            if theta[a] > alpha[a] or theta[b] > alpha[b]:
                present[merges] = pair
                merges += 1

        first = offsets[document]
        while first < offsets[document + 1]:
            word, end = words[first], first
            for k in range(topics):
                phi[k] = smoothing[word]
            _add_row(word_topic, word, phi)
            while end < offsets[document + 1] and words[end] == word:
                phi[assignments[end]] -= 1
                theta[assignments[end]] -= 1
                end += 1
            whole, mass = weight - (end - first), 0.0
            for k in range(topics):
                phi[k] *= scales[k]
                mass += theta[k] * phi[k]

            for token in range(first, end):
                for k in range(topics):
                    others = whole - theta[k] + _TINY
                    rest = (1 - shares[k]) * (mass - theta[k] * phi[k])
                    without = rest + shares[k] * phi[k] * others + _TINY * mass * others
                    ratios[k] *= mass * others / (whole * without)
                for i in range(merges):
                    a, b = pairs[present[i], 0], pairs[present[i], 1]
                    joined = (masses[a] * phi[a] + masses[b] * phi[b]) / (masses[a] + masses[b])
                    change = theta[a] * (joined - phi[a]) + theta[b] * (joined - phi[b])
                    ratios[topics + present[i]] *= mass / (mass + change)
                own = assignments[token]
                scale = 1 / (mass - theta[own] * phi[own] + _TINY)
                for k in range(topics):
                    bequests[own, k] += theta[k] * phi[k] * scale
                if token % _TOKENS_BETWEEN_LEAPS == 0:
                    _leap(ratios, leaps)
            for token in range(first, end):
                theta[assignments[token]] += 1
            first = end


@step
def _add_row(counts: Counts, row: int, dense: Array) -> None:
    for cell in range(counts.offsets[row], counts.offsets[row + 1]):
        dense[counts.topics[cell]] += counts.values[cell]


@step
def _leap(ratios: Array, leaps: Array) -> None:
    for i in range(len(ratios)):
        is_high, is_low = ratios[i] > LEAP, ratios[i] < 1 / LEAP
        ratios[i] *= 1 / LEAP if is_high else LEAP if is_low else 1.0
        leaps[i] += 1.0 if is_high else -1.0 if is_low else 0.0
