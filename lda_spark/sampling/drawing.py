"""Drawing each token's topic from theta · phi, with both given."""

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import LANES, Array, aligned_zeros
from lda_spark.sampling.compiler import ONE, kernel, step
from lda_spark.sampling.conditional import UNIT, next_draw
from lda_spark.sampling.inference import Phi
from lda_spark.sampling.lanes import first_above, load, prefetch, running_sums, splat, store

_AHEAD = 6


def draw_topics(bags: Bags, weights: Array, phi: Phi, states: Array) -> Array:
    """uint16 [tokens]. `states` are the documents' random streams."""
    width = len(phi.alpha)
    theta = np.zeros((len(bags), width), np.float32)
    theta[:, : phi.topics] = weights
    drawn = np.empty(len(bags.words), np.uint16)
    scattered, running, lanes = (aligned_zeros(n, np.float32) for n in (width, width, 2 * LANES))
    work = scattered, running, lanes
    _draw(bags.offsets, bags.words.astype(np.uint32), phi, theta.ravel(), states, work, drawn)
    return drawn


@kernel
def _draw(
    offsets: Array,
    words: Array,
    phi: Phi,
    theta: Array,
    states: Array,
    work: tuple[Array, Array, Array],
    drawn: Array,
) -> None:
    scattered, running, lanes = work
    width = len(phi.alpha)
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            word = words[token]
            _prefetch_row(phi, words[min(token + _AHEAD, len(words) - 1)])
            if token == offsets[document] or word != words[token - 1]:
                row, start = phi.dense, phi.dense_starts[word]
                if start < 0:
                    row, start = scattered, 0
                    _scatter(phi, word, scattered)
                # The masses are summed down the lanes, and then across them.
                sums, k = splat(0), 0
                while k < width:
                    cells = load(phi.base, k) + load(row, start + k)
                    sums = sums + load(theta, document * width + k) * cells
                    store(running, k, sums)
                    store(scattered, k, splat(0))
                    k += LANES
                store(lanes, LANES, running_sums(sums))
            target = np.float32(next_draw(states, document)) * UNIT * lanes[2 * LANES - 1]
            lane = first_above(load(lanes, LANES), target) & (LANES - 1)
            rest, topic, k = target - lanes[LANES - 1 + lane], lane, lane
            while k + LANES < phi.topics:
                topic += LANES * (running[k] <= rest)
                k += LANES
            drawn[token] = min(topic, phi.topics - 1)


@step
def _prefetch_row(phi: Phi, word: int) -> None:
    start, k = phi.dense_starts[word], 0
    while start >= 0 and k < len(phi.alpha):
        prefetch(phi.dense, start + k)
        k += LANES


@step
def _scatter(phi: Phi, word: int, row: Array) -> None:
    offsets, topics, values = phi.sparse
    cell = np.uint64(offsets[word])
    while cell < offsets[word + ONE]:
        row[topics[cell]] = values[cell]
        cell += ONE
