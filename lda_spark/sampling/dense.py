"""The sweep for moderate K: every topic is weighed for every token, sixteen topics at a time.

Tokens go in batches of up to sixteen, no two from one document, so the draws don't wait for each
other. A document's further tokens wait for the next batches, in their order. Each token's weights
are summed down the lanes; then all sixteen searches run as one.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lda_spark.arrays.layout import LANES, Array, aligned_zeros
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.compiler import ONE, ZERO, kernel, step
from lda_spark.sampling.conditional import UNIT, Conditional, next_draw
from lda_spark.sampling.lanes import (
    following,
    gather,
    if_at_most,
    lane_numbers,
    load,
    on_stack,
    prefetch,
    splat,
    store,
    transpose,
)

_BATCH = np.uint64(LANES)
_SQUARE = LANES * LANES
_ROOM = LANES + 1
# Rows of phi kept, for the words of the batch and of the tokens that wait.
_RING = np.uint64(2 * LANES)
_TURN, _PLACE = np.uint64(32), np.uint64(2**32 - 1)
_TOKEN = np.float32(1)
_WIDEST_SHARED = 512


def sweep_dense(
    block: Block, old: Array, conditional: Conditional, states: Array, is_passing: bool = False
) -> Array:
    """New assignments for the block's tokens. `states` are the documents' random streams.

    A number of topics that `is_passing` doesn't repay compiling a kernel of its own.
    """
    rows = conditional.rows()
    width, documents = len(rows.alpha), len(block.keys)
    doc_weights = aligned_zeros(documents * width, np.float32)
    doc_weights.reshape(documents, width)[:] = rows.alpha
    new, batch_of = np.empty_like(old), np.zeros(documents, np.uint32)
    tokens = (block.offsets, block.documents, old, new)
    sweep = _kernel_for(0 if is_passing and width <= _WIDEST_SHARED else width)
    sweep(*tokens, doc_weights, states, batch_of, *conditional.word_topic, *rows)
    return new


@cache
def _kernel_for(fixed_width: int) -> Callable[..., None]:
    """With the padded number of topics as a constant, the loops over topics unroll.

    With 0 the kernel takes any width, and draws the same.
    """
    room = fixed_width or _WIDEST_SHARED
    ring_size, running_size = int(_RING) * room, (LANES + 1) * room

    @kernel
    def sweep(
        offsets: Array,
        documents: Array,
        old: Array,
        new: Array,
        doc_weights: Array,  # doc_topic + alpha
        states: Array,
        batch_of: Array,
        cell_offsets: Array,
        cell_topics: Array,
        cell_counts: Array,
        alpha: Array,
        scale: Array,
        own_scale: Array,
        beta: float,
        topics: int,
    ) -> None:
        width = fixed_width or len(alpha)
        row = np.uint64(width)
        phi, own_ratio = on_stack(ring_size, np.float32), on_stack(ring_size, np.float32)
        counts, running = on_stack(room, np.float32), on_stack(running_size, np.float32)
        batch, waiting = on_stack(_ROOM, np.uint64), on_stack(_ROOM, np.uint64)
        doc_rows, draws = on_stack(LANES, np.uint64), on_stack(LANES, np.uint32)
        without_own, drawn = on_stack(LANES, np.float32), on_stack(LANES, np.float32)
        tokens, token = np.uint64(len(documents)), ZERO
        while token < tokens:
            doc_weights[documents[token] * row + old[token]] += _TOKEN
            token = following(token)

        # An entry of `batch` or `waiting` is a token, and above it the number of its word's turn.
        token = word = word_end = turn = number = waiters = ZERO
        while token < tokens or waiters:
            oldest = waiting[0] >> _TURN if waiters else turn
            number, waited = number + ONE, waiters
            size = waiters = slot = ZERO
            while slot < waited:
                entry = waiting[slot]
                is_free = _claim(batch_of, documents[entry & _PLACE], number)
                batch[size], waiting[waiters] = entry, entry
                size, waiters, slot = size + is_free, waiters + (ONE - is_free), following(slot)

            while token < tokens and (size | waiters) < _BATCH:
                if token == word_end:
                    if turn + ONE - oldest == _RING:
                        break
                    while token == word_end:
                        word += ONE
                        word_end = np.uint64(offsets[word])
                    cell = np.uint64(cell_offsets[word - ONE])
                    while cell < cell_offsets[word]:
                        counts[cell_topics[cell]] = cell_counts[cell]
                        cell = following(cell)
                    turn += ONE
                    phi_row = np.int64(turn % _RING * row)
                    # Its phi, and by how much each cell shrinks without one of its tokens.
                    for k in range(0, width, LANES):
                        count = load(counts, k)
                        whole = (count + splat(beta)) * load(scale, k)
                        less = (count - splat(1) + splat(beta)) * load(own_scale, k)
                        store(phi, phi_row + k, whole)
                        store(own_ratio, phi_row + k, less / whole)
                        store(counts, k, splat(0))
                is_free = _claim(batch_of, documents[token], number)
                batch[size] = waiting[waiters] = turn << _TURN | token
                size, waiters, token = size + is_free, waiters + (ONE - is_free), following(token)

            # Take the tokens out. Their cells also carry phi's correction, until the draw.
            slot = ZERO
            while slot < size:
                place, phi_cell = batch[slot] & _PLACE, (batch[slot] >> _TURN) % _RING * row
                document, topic = documents[place], old[place]
                cell = document * row + topic
                others = np.rint(doc_weights[cell] - alpha[topic]) - _TOKEN
                weight = (others if others > 0 else np.float32(0)) + alpha[topic]
                doc_weights[cell], without_own[slot] = weight * own_ratio[phi_cell + topic], weight
                doc_rows[slot], draws[slot] = document * row, next_draw(states, document)
                slot = following(slot)

            slot = ZERO
            while slot < size:
                doc_row, sums = np.int64(doc_rows[slot]), splat(0)
                phi_row = np.int64((batch[slot] >> _TURN) % _RING * row)
                ahead = token + slot if token + slot < tokens else ZERO
                later_row = np.int64(documents[ahead] * row)
                for k in range(0, width, LANES):
                    prefetch(doc_weights, later_row + k)
                    sums = sums + load(doc_weights, doc_row + k) * load(phi, phi_row + k)
                    store(running, np.int64(slot * row) + k, sums)
                slot = following(slot)

            store(drawn, 0, _search(running, load(draws, 0) * splat(UNIT), width, topics))

            slot = ZERO
            while slot < size:
                place, topic = batch[slot] & _PLACE, np.uint16(drawn[slot])
                doc_weights[doc_rows[slot] + old[place]] = without_own[slot]
                doc_weights[doc_rows[slot] + topic] += _TOKEN
                new[place], slot = topic, following(slot)

    return sweep


@step
def _claim(batch_of: Array, document: int, batch: np.uint64) -> np.uint64:
    """1 if the batch had no token of the document yet, and else 0."""
    is_free = np.uint64(batch_of[document] != batch)
    batch_of[document] = batch
    return is_free


@step
def _search(running: Array, fractions: Any, width: int, topics: int) -> Any:
    """Each token's topic, from its running sums. Here a vector holds one value for each token."""
    # First find the lane...
    lanes, total = on_stack(_SQUARE, np.float32), splat(0)
    transpose(running, width - LANES, width, lanes)
    for lane in range(LANES):
        total = total + load(lanes, lane * LANES)
        store(lanes, lane * LANES, total)
    target, topic, before = fractions * total, splat(0), splat(0)
    for lane in range(LANES - 1):
        end = load(lanes, lane * LANES)
        topic = if_at_most(end, target, splat(lane + 1), topic)
        before = if_at_most(end, target, end, before)

    # ...then bisect down it, never into the padding.
    target, above = target - before, lane_numbers() * splat(width) - splat(LANES)
    jump = LANES
    while 2 * jump < width:
        jump *= 2
    while LANES <= jump < width:
        further = topic + splat(jump)
        passed = if_at_most(gather(running, above + further), target, further, topic)
        topic = if_at_most(further, splat(topics - 1), passed, topic)
        jump //= 2
    return topic
