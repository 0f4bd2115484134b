"""The sweep for moderate K: every topic is weighed for every token, sixteen topics at a time.

Tokens go in batches of up to sixteen, no two from one document, so the draws don't wait for each
other. Each token's weights are summed down the lanes; then all sixteen searches run as one.
"""

from typing import NamedTuple

import numpy as np

from lda_spark.sampling.blocks import Block
from lda_spark.sampling.compiler import ONE, ZERO, kernel, step
from lda_spark.sampling.conditional import Conditional, TopicRows, next_fraction
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.layout import LANES, Array, aligned_zeros
from lda_spark.sampling.vectors import (
    gather,
    if_at_most,
    load,
    prefetch,
    splat,
    store,
    transpose,
)

_BATCH = np.uint64(LANES)
# Rows of phi kept, enough for a batch of sixteen different words.
_RING = 2 * LANES
_TOKEN = np.float32(1)


class _Batch(NamedTuple):
    """Per token: where its rows start, its document's weight for the old topic, and its draw."""

    doc_rows: Array
    phi_rows: Array
    without_own: Array
    fractions: Array
    drawn: Array
    # Each token's running sums down the lanes, where they start, and the lanes' sums by token.
    running: Array
    starts: Array
    lanes: Array


def sweep_dense(block: Block, old: Array, conditional: Conditional, states: Array) -> Array:
    """New assignments for the block's tokens. `states` are the documents' random streams."""
    rows = conditional.rows()
    width, documents = len(rows.alpha), len(block.keys)

    def floats(size: int) -> Array:
        return aligned_zeros(size, np.float32)

    batch = _Batch(
        *np.zeros((2, LANES), np.uint64),
        *map(floats, (LANES, LANES, LANES, (LANES + 1) * width)),
        np.arange(LANES, dtype=np.float32) * np.float32(width),
        floats(LANES * LANES),
    )
    doc_weights = floats(documents * width)
    doc_weights.reshape(documents, width)[:] = rows.alpha
    new = np.empty_like(old)
    scratch = (doc_weights, floats(_RING * width), floats(width))
    batch_of = np.zeros(documents, np.uint32)
    _sweep(
        block.offsets,
        block.documents,
        old,
        new,
        conditional.word_topic,
        rows,
        states,
        batch_of,
        scratch,
        batch,
    )
    return new


@kernel
def _sweep(
    offsets: Array,
    documents: Array,
    old: Array,
    new: Array,
    word_topic: Counts,
    rows: TopicRows,
    states: Array,
    batch_of: Array,
    scratch: tuple[Array, ...],
    batch: _Batch,
) -> None:
    doc_weights, phi, own_ratio = scratch  # doc_weights is doc_topic + alpha
    alpha = rows.alpha
    width, tokens = np.uint64(len(alpha)), np.uint64(len(documents))
    for token in range(tokens):
        doc_weights[documents[token] * width + old[token]] += _TOKEN

    token, word_end, word, ring = ZERO, ZERO, -1, 0
    while token < tokens:
        first, size = token, ZERO
        while size < _BATCH and token < tokens and batch_of[documents[token]] <= first:
            document, topic = documents[token], old[token]
            batch_of[document] = first + ONE
            if token == word_end:
                while token == word_end:
                    word += 1
                    word_end = np.uint64(offsets[word + 1])
                ring = (ring + 1) & (_RING - 1)
                _expand_word(word_topic, word, rows, phi, ring * len(alpha), own_ratio)
            if token + _BATCH < tokens:
                _prefetch_row(doc_weights, documents[token + _BATCH] * width, len(alpha))

            # Take the token out. Its topic's cell also carries phi's correction, until the draw.
            cell = document * width + topic
            others = np.rint(doc_weights[cell] - alpha[topic]) - _TOKEN
            without_own = (others if others > 0 else np.float32(0)) + alpha[topic]
            doc_weights[cell] = without_own * own_ratio[topic]
            batch.without_own[size] = without_own
            batch.doc_rows[size] = document * width
            batch.phi_rows[size] = ring * len(alpha)
            batch.fractions[size] = next_fraction(states, document)
            token += ONE
            size += ONE

        _draw(batch, size, doc_weights, phi, len(alpha), rows.topics)

        slot = ZERO
        while slot < size:
            row, drawn = batch.doc_rows[slot], np.uint16(batch.drawn[slot])
            doc_weights[row + old[first + slot]] = batch.without_own[slot]
            doc_weights[row + drawn] += _TOKEN
            new[first + slot] = drawn
            slot += ONE


@step
def _prefetch_row(array: Array, start: int, width: int) -> None:
    k = 0
    while k < width:
        prefetch(array, np.int64(start) + k)
        k += LANES


@step
def _expand_word(
    word_topic: Counts, word: int, rows: TopicRows, phi: Array, start: int, own_ratio: Array
) -> None:
    """The word's row of phi, and by how much each cell shrinks without one of its tokens."""
    counts, beta = own_ratio, splat(rows.beta)
    cell, end = np.uint64(word_topic.offsets[word]), np.uint64(word_topic.offsets[word + 1])
    for k in range(0, len(counts), LANES):
        store(counts, k, splat(0))
    while cell < end:
        counts[word_topic.topics[cell]] = word_topic.values[cell]
        cell += ONE
    for k in range(0, len(counts), LANES):
        count = load(counts, k)
        whole = (count + beta) * load(rows.scale, k)
        store(phi, start + k, whole)
        store(own_ratio, k, (count - splat(1) + beta) * load(rows.own_scale, k) / whole)


@step
def _draw(
    batch: _Batch, size: int, doc_weights: Array, phi: Array, width: int, topics: int
) -> None:
    running, lanes = batch.running, batch.lanes
    slot = ZERO
    while slot < size:
        doc_row, phi_row = np.int64(batch.doc_rows[slot]), np.int64(batch.phi_rows[slot])
        start, sums, k = np.int64(slot) * width, splat(0), 0
        while k < width:
            sums = sums + load(doc_weights, doc_row + k) * load(phi, phi_row + k)
            store(running, start + k, sums)
            k += LANES
        slot += ONE

    # From here on a vector holds one value for each token. First find the lane...
    transpose(running, width - LANES, width, lanes)
    total = splat(0)
    for lane in range(LANES):
        total = total + load(lanes, lane * LANES)
        store(lanes, lane * LANES, total)
    target = load(batch.fractions, 0) * total
    topic, before = splat(0), splat(0)
    for lane in range(LANES - 1):
        end = load(lanes, lane * LANES)
        topic = if_at_most(end, target, splat(lane + 1), topic)
        before = if_at_most(end, target, end, before)

    # ...then bisect down it, never into the padding.
    target, above = target - before, load(batch.starts, 0) - splat(LANES)
    jump = LANES
    while 2 * jump < width:
        jump *= 2
    while LANES <= jump < width:
        further = topic + splat(jump)
        passed = if_at_most(gather(running, above + further), target, further, topic)
        topic = if_at_most(further, splat(topics - 1), passed, topic)
        jump //= 2
    store(batch.drawn, 0, topic)
