"""Where the topics lie on a map: alike ones near each other, and none on top of another."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import KDTree

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.model.similarity import SIMILARITY_WORDS, similarity_rows

MOST_TOPICS = 5_000
_WIDTH, _HEIGHT = 4.0, 3.7
_COVERED = 0.42
_KNOWN_NEIGHBOURS, _LINKED_NEIGHBOURS = 24, 4
_LEAST_SIMILARITY = 1e-4
_LANDMARKS = 100
_LARGE_CIRCLES = 16
_SEPARATING_STEPS = 200


class Neighbours(NamedTuple):
    """[topics, few]: each topic's most similar others, the nearest first."""

    topics: Array
    similarities: Array


def require_drawable(model: Model) -> None:
    if len(model.topics) > MOST_TOPICS:
        raise UserError(
            f"A page can show up to {MOST_TOPICS:,} topics, and this model has "
            f"{len(model.topics):,}. `lda-spark export --to csv` lists them all."
        )


def neighbours_of(model: Model) -> Neighbours:
    require_drawable(model)
    tops = model.topics.tops(SIMILARITY_WORDS)
    count = min(_KNOWN_NEIGHBOURS, len(tops) - 1)
    found = Neighbours(np.zeros((len(tops), count), int), np.zeros((len(tops), count)))
    for topic, row in enumerate(similarity_rows(tops, tops)):
        row[topic] = -1
        near = np.flatnonzero(row >= np.partition(row, -count)[-count])
        near = near[np.argsort(-row[near], kind="stable")[:count]]
        found.topics[topic], found.similarities[topic] = near, row[near]
    return found


def place_topics(neighbours: Neighbours, shares: Array) -> tuple[Array, Array]:
    """Centres [topics, 2] and radii of circles whose areas are in proportion to the shares."""
    areas = np.maximum(shares, 0.02 / len(shares)) * _COVERED * _WIDTH * _HEIGHT
    radii = np.sqrt(areas / np.pi)
    if len(shares) == 1:
        return np.zeros((1, 2)), radii
    return _separated(_spread(_isomap(neighbours)), radii), radii


def _isomap(neighbours: Neighbours) -> Array:
    """Most pairs of topics share next to nothing, so distances are taken along near neighbours.

    Only those to some landmarks are, as by de Silva and Tenenbaum, which keeps the cost linear.
    """
    count = len(neighbours.topics)
    landmarks = np.linspace(0, count - 1, min(count, _LANDMARKS), dtype=int)
    squares = dijkstra(_links(neighbours), directed=False, indices=landmarks) ** 2
    squares -= squares[:, landmarks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    _, axes = np.linalg.eigh(-squares[:, landmarks])
    points = squares.T @ axes[:, :-3:-1]
    # An eigenvector's sign is arbitrary.
    return points * np.where(points[0] < 0, -1, 1)  # type: ignore[no-any-return]


def _links(neighbours: Neighbours) -> coo_array:
    """To each topic's nearest few, and the shortest others that connect all topics."""
    count = len(neighbours.topics)
    # As a last resort, any topic is linked to the first.
    ends = np.column_stack([neighbours.topics, np.zeros(count, int)])
    alike = np.column_stack([neighbours.similarities, np.zeros(count)])
    lengths = 0.1 - np.log(np.clip(alike, _LEAST_SIMILARITY, 1))
    starts, ranks = np.meshgrid(np.arange(count), np.arange(ends.shape[1]), indexing="ij")

    def graph(chosen: Array) -> coo_array:
        return coo_array((lengths[chosen], (starts[chosen], ends[chosen])), (count, count))

    is_distinct = ranks < neighbours.topics.shape[1]
    nearest = graph(is_distinct & (ranks < _LINKED_NEIGHBOURS))
    is_distinct[:, -1] = neighbours.topics.all(axis=1)
    return nearest.maximum(minimum_spanning_tree(graph(is_distinct)))


def _spread(points: Array) -> Array:
    """Evenly over the map, in the same order along each axis."""
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0)
    return ((ranks + 0.5) / len(points) - 0.5) * (0.9 * _WIDTH, 0.9 * _HEIGHT)


def _separated(centres: Array, radii: Array) -> Array:
    room = 1.06 * radii
    for _ in range(_SEPARATING_STEPS):
        left, right = _close_pairs(centres, room)
        apart = centres[left] - centres[right]
        lengths = np.maximum(np.hypot(*apart.T), 1e-9)
        overlaps = np.maximum(room[left] + room[right] - lengths, 0)
        if (overlaps <= 0.03 * (radii[left] + radii[right])).all():
            break
        pushes = apart * (0.6 * overlaps / lengths)[:, None]
        np.add.at(centres, left, pushes)
        np.subtract.at(centres, right, pushes)
    return centres


def _close_pairs(centres: Array, room: Array) -> Array:
    """[2, pairs], with all that touch. The reach of one huge circle mustn't pair all the others."""
    by_size = np.argsort(-room, kind="stable")
    small = by_size[_LARGE_CIRCLES:]
    reach = 2 * room[small].max(initial=0)
    among_small = small[KDTree(centres[small]).query_pairs(reach, output_type="ndarray")]
    large = by_size[:_LARGE_CIRCLES, None]
    gaps = np.hypot(*(centres[by_size, axis] - centres[large, axis] for axis in (0, 1)))
    with_large = by_size[np.argwhere(np.triu(gaps < room[by_size] + room[large], 1))]
    return np.vstack([among_small, with_large]).T
