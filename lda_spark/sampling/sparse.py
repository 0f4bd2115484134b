"""The sweep for large K: a token's cost follows the topics that its document uses.

The rule's mass is split in four. The token's own topic has all of its terms to itself. For the
other topics there are doc_topic · phi over the document's list, alpha · word_topic · scale over
the word's list, and alpha · beta · scale over all.
"""

from typing import NamedTuple

import numpy as np

from lda_spark.arrays.layout import LANES, Array, aligned_zeros, offsets_of, padded
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.compiler import ONE, ZERO, kernel, step
from lda_spark.sampling.conditional import UNIT, Conditional, TopicRows, next_draw
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.lanes import (
    first_above,
    first_equal,
    following,
    load,
    look_up,
    prefetch,
    running_sums,
    splat,
    store,
)

Index = np.uint64

_VECTOR = np.uint64(LANES)
_LAST_LANE = np.uint64(LANES - 1)
_AHEAD = np.uint64(4)


class _Lists(NamedTuple):
    """Each document's topics and counts, in whole vectors. A free slot holds the topic K."""

    starts: Array
    sizes: Array
    topics: Array
    counts: Array


class _Weights(NamedTuple):
    # The current word: phi by topic, each topic's place in its list, and its running alpha mass.
    phi: Array
    places: Array
    word_mass: Array
    # The running alpha · beta mass, the same for every word.
    smoothing_mass: Array
    # The current token: the document's mass, running down the lanes and then across them.
    running: Array
    lanes: Array


def sweep_sparse(block: Block, old: Array, conditional: Conditional, states: Array) -> Array:
    """New assignments for the block's tokens. `states` are the documents' random streams."""
    rows, topics = conditional.rows(), conditional.topics
    lengths = block.lengths.astype(np.int64)
    starts = offsets_of(-(-np.minimum(lengths, topics) // LANES) * LANES).astype(np.uint64)
    lists = _Lists(
        starts,
        np.zeros(len(lengths), np.uint64),
        aligned_zeros(int(starts[-1]), np.uint16),
        aligned_zeros(int(starts[-1]), np.uint32),
    )
    lists.topics[:] = topics
    ends = offsets_of(lengths).astype(np.uint64)[:-1]
    _fill_lists(block.documents, old, lists, ends, np.empty_like(old), np.zeros(topics, np.uint64))

    smoothed = rows.beta * rows.scale[:topics]
    weights = _Weights(
        np.append(smoothed, np.float32(0)),
        np.zeros(topics, np.uint16),
        np.zeros(topics + 1),
        np.append(0, np.cumsum(rows.alpha[:topics] * smoothed.astype(np.float64))),
        aligned_zeros(padded(topics), np.float32),
        aligned_zeros(2 * LANES, np.float32),
    )
    new = np.empty_like(old)
    tokens = (block.documents, old, new)
    _sweep(block.offsets, tokens, conditional.word_topic, rows, states, lists, weights)
    return new


@kernel
def _fill_lists(
    documents: Array, old: Array, lists: _Lists, ends: Array, by_document: Array, slots: Array
) -> None:
    for token in range(len(documents)):
        end = ends[documents[token]]
        by_document[end] = old[token]
        ends[documents[token]] = end + ONE
    position = ZERO
    for document in range(len(ends)):
        start = end = lists.starts[document]
        while position < ends[document]:
            topic = by_document[position]
            # Slots are kept plus one, so one from an earlier document is at most `start`.
            is_new = slots[topic] <= start
            slot = end if is_new else slots[topic] - ONE
            slots[topic], lists.topics[slot] = slot + ONE, topic
            lists.counts[slot] += 1
            end += np.uint64(is_new)
            position = following(position)
        lists.sizes[document] = end - start


@kernel
def _sweep(
    offsets: Array,
    tokens: tuple[Array, Array, Array],
    word_topic: Counts,
    rows: TopicRows,
    states: Array,
    lists: _Lists,
    weights: _Weights,
) -> None:
    documents, old, new = tokens
    phi, places, word_mass, smoothing_mass, running, lanes = weights
    topics, last = np.uint64(rows.topics), np.uint64(len(documents) - 1)
    for word in range(len(offsets) - 1):
        token, word_end = np.uint64(offsets[word]), np.uint64(offsets[word + 1])
        if token == word_end:
            continue
        first = np.uint64(word_topic.offsets[word])
        cells, place = word_topic.offsets[word + 1] - first, ZERO
        while place < cells:
            topic, count = word_topic.topics[first + place], word_topic.values[first + place]
            phi[topic], places[topic] = (count + rows.beta) * rows.scale[topic], place
            mass = np.float64(count * rows.scale[topic]) * rows.alpha[topic]
            word_mass[place + ONE] = word_mass[place] + mass
            place = following(place)

        while token < word_end:
            _prefetch_list(lists, documents[token + _AHEAD if token + _AHEAD < last else last])
            document, own = documents[token], np.uint64(old[token])
            start = lists.starts[document]
            end, place = start + lists.sizes[document], np.uint64(places[own])

            whole_phi, phi[own] = phi[own], 0
            sums, own_slot, slot = splat(0), start, start
            while slot < end:
                sums = sums + load(lists.counts, slot) * look_up(phi, lists.topics, slot)
                store(running, slot - start, sums)
                lane = first_equal(lists.topics, slot, own)
                own_slot = slot + np.uint64(lane) if lane < LANES else own_slot
                slot = following(slot + _LAST_LANE)
            phi[own] = whole_phi
            store(lanes, LANES, running_sums(sums))

            own_phi = (word_topic.values[first + place] - 1.0 + rows.beta) * rows.own_scale[own]
            own_end = (lists.counts[own_slot] - 1.0 + rows.alpha[own]) * own_phi
            document_end = own_end + lanes[2 * LANES - 1]
            word_end_mass = document_end + _mass_without(word_mass, cells, place)
            total = word_end_mass + _mass_without(smoothing_mass, topics, own)
            target, drawn = next_draw(states, document) * UNIT * total, own
            if target >= own_end:
                if target < document_end:
                    slot = start + _find_slot(running, lanes, end - start, target - own_end)
                    # Rounding may reach a free slot.
                    slot = slot if slot < end else own_slot
                    drawn = np.uint64(lists.topics[slot])
                else:
                    if target < word_end_mass:
                        found = _find_other(word_mass, cells, place, target - document_end)
                        drawn = np.uint64(word_topic.topics[first + found])
                    else:
                        drawn = _find_other(smoothing_mass, topics, own, target - word_end_mass)
                    slot = _slot_of(lists, start, end, drawn)
                lists.sizes[document] = _move(lists, own_slot, slot, end, drawn, topics) - start
            new[token] = drawn
            token += ONE

        place = ZERO
        while place < cells:
            topic = word_topic.topics[first + place]
            phi[topic], place = rows.beta * rows.scale[topic], following(place)


@step
def _prefetch_list(lists: _Lists, document: Index) -> None:
    start = lists.starts[document]
    for slot in (ZERO, _VECTOR, np.uint64(2 * LANES), np.uint64(3 * LANES)):
        prefetch(lists.counts, start + slot)
        prefetch(lists.topics, start + slot + slot)


@step
def _mass_without(running: Array, size: Index, own: Index) -> float:
    return running[own] + (running[size] - running[own + ONE])  # type: ignore[no-any-return]


@step
def _find_other(running: Array, size: Index, own: Index, target: float) -> Index:
    """The item that `target` falls in, in a line of all but `own`. `running` starts with zero."""
    if target >= running[own]:
        target = (target - running[own]) + running[own + ONE]
    found = ZERO
    while size > ONE:
        half = size >> ONE
        found = found + half if running[found + half] <= target else found
        size -= half
    return found


@step
def _find_slot(running: Array, lanes: Array, size: Index, target: float) -> Index:
    """First the lane, then the place down it. The lanes' sums follow a vector of zeros."""
    lane = np.uint64(first_above(load(lanes, LANES), target) & (LANES - 1))
    rest, slot, passed = target - lanes[_VECTOR - ONE + lane], lane, ZERO
    while slot < size:
        passed += np.uint64(running[slot] <= rest)
        slot = following(slot + _LAST_LANE)
    return lane + passed * _VECTOR


@step
def _slot_of(lists: _Lists, start: Index, end: Index, topic: Index) -> Index:
    """Where the list has the topic, or its end."""
    found = end
    while start < end:
        lane = first_equal(lists.topics, start, topic)
        found = start + np.uint64(lane) if lane < LANES else found
        start = following(start + _LAST_LANE)
    return found


@step
def _move(
    lists: _Lists, source: Index, target: Index, end: Index, topic: Index, free: Index
) -> Index:
    """Move a token between slots, and return the list's new end."""
    if target == end:
        if lists.counts[source] == 1:
            lists.topics[source] = topic
            return end
        lists.topics[end] = topic
        end += ONE
    lists.counts[target] += 1
    lists.counts[source] -= 1
    if lists.counts[source] == 0:
        end -= ONE
        lists.topics[source], lists.counts[source] = lists.topics[end], lists.counts[end]
        lists.topics[end], lists.counts[end] = free, 0
    return end
