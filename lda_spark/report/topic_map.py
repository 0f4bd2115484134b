"""Where the topics lie on a map: alike ones near each other, and none on top of another."""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial import KDTree

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.updating.changes import profiles, similarities

MOST_TOPICS = 5_000
_WIDTH, _HEIGHT = 4.0, 3.7
_COVERED = 0.42
_NEIGHBOURS = 4
_SEPARATING_STEPS = 200


def require_drawable(model: Model) -> None:
    if len(model.topics) > MOST_TOPICS:
        raise UserError(
            f"A page can show up to {MOST_TOPICS:,} topics, and this model has "
            f"{len(model.topics):,}. `lda-spark export --to csv` lists them all."
        )


def similarity_of(model: Model) -> Array:
    """[topics, topics], from 0 to 1."""
    require_drawable(model)
    described = profiles(model)
    return similarities(described, described)


def place_topics(similarity: Array, shares: Array) -> tuple[Array, Array]:
    """Centres [topics, 2] and radii of circles whose areas are in proportion to the shares."""
    areas = np.maximum(shares, 0.02 / len(shares)) * _COVERED * _WIDTH * _HEIGHT
    radii = np.sqrt(areas / np.pi)
    if len(shares) == 1:
        return np.zeros((1, 2)), radii
    return _separated(_spread(_isomap(similarity)), radii), radii


def _isomap(similarity: Array) -> Array:
    """Most pairs of topics share next to nothing, so distances are taken along near neighbours."""
    count = len(similarity)
    distances = 0.1 - np.log(np.clip(similarity, 1e-4, 1), dtype=np.float64)
    np.fill_diagonal(distances, 0)
    linked = minimum_spanning_tree(distances).toarray() > 0
    nearest = np.argsort(distances, axis=1, kind="stable")[:, : _NEIGHBOURS + 1]
    np.put_along_axis(linked, nearest, True, axis=1)
    squares = shortest_path(distances * linked, method="D", directed=False) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    _, axes = eigh(-squares, subset_by_index=(count - 2, count - 1))
    # An eigenvector's sign is arbitrary.
    return (axes * np.where(axes[0] < 0, -1, 1))[:, ::-1]  # type: ignore[no-any-return]


def _spread(points: Array) -> Array:
    """Evenly over the map, in the same order along each axis."""
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0)
    return ((ranks + 0.5) / len(points) - 0.5) * (0.9 * _WIDTH, 0.9 * _HEIGHT)


def _separated(centres: Array, radii: Array) -> Array:
    room = 1.06 * radii
    for _ in range(_SEPARATING_STEPS):
        left, right = KDTree(centres).query_pairs(2 * room.max(), output_type="ndarray").T
        apart = centres[left] - centres[right]
        lengths = np.maximum(np.hypot(*apart.T), 1e-9)
        overlaps = np.maximum(room[left] + room[right] - lengths, 0)
        if (overlaps <= 0.03 * (radii[left] + radii[right])).all():
            break
        pushes = apart * (0.6 * overlaps / lengths)[:, None]
        np.add.at(centres, left, pushes)
        np.subtract.at(centres, right, pushes)
    return centres
