"""The tree over a model's topics, and its table `topic_tree`.

A tree is its K - 1 joins, from the closest pair of topics to the root. In the table, nodes 0 to
K - 1 are the topics, and join i makes node K + i.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.model.similarity import SIMILARITY_WORDS, TopWordCounts, similarity_rows
from lda_spark.model.ward import Join, ward_joins
lazy from lda_spark.model.model import Model
lazy from lda_spark.model.topics import Topics

TREE = "topic_tree"
TREE_SCHEMA = pa.schema(
    {
        "node": pa.int32(),
        "parent": pa.int32(),
        "topics": pa.list_(pa.int32()),
        "share": pa.float64(),
        "top_words": pa.list_(pa.string()),
        "height": pa.float64(),
    }
)

_NODE_WORDS, _WORDS_CARRIED = 20, 60
_STEPS = 2**20
_MAX_COMPARED = 1500
"""Ward's method needs a square table. Of more topics, the smallest hang on their nearest."""


def tree_of(model: Model) -> pa.Table:
    """Its `topic_tree`. A model that was saved without one gets it from its words alone."""
    if TREE in model.tables:
        return model.tables[TREE]
    return tree_table(grow_tree(model.topics), model.tables["topics"])


def grow_tree(topics: Topics, documents: Sequence[TopWordCounts] | None = None) -> list[Join]:
    """`documents` has, for each topic, the numbers of some documents and its weights in them."""
    views = [topics.tops(SIMILARITY_WORDS), *([documents] if documents else [])]
    sizes = topics.totals + 1
    compared = np.sort(np.argsort(-sizes, kind="stable")[:_MAX_COMPARED])
    others = np.setdiff1d(np.arange(len(topics)), compared)
    joins, lowest = [], np.arange(len(topics))
    for topic, row in zip(others, _similarities(views, others, compared), strict=True):
        nearest = compared[row.argmax()]
        kept, gone = sorted((int(lowest[nearest]), int(topic)))
        joins.append(Join(kept, gone, 0.0))
        lowest[nearest] = kept
        sizes[nearest] += sizes[topic]
    compared = compared[np.argsort(lowest[compared])]
    distances = _distances(np.array(list(_similarities(views, compared, compared))))
    found, ids = list(ward_joins(distances, sizes[compared])), lowest[compared].tolist()
    highest = max((join.cost for join in found), default=0) or 1
    return joins + [Join(ids[kept], ids[gone], cost / highest) for kept, gone, cost in found]


def _similarities(
    views: Sequence[Sequence[TopWordCounts]], rows: Array, columns: Array
) -> Iterator[Array]:
    """Bhattacharyya coefficients, summed over the views."""
    if len(rows):
        each = (similarity_rows([v[k] for k in rows], [v[k] for k in columns]) for v in views)
        yield from map(sum, zip(*each, strict=True))


def _distances(similarities: Array) -> Array:
    """Topics are close if they resemble the same topics.

    Most pairs have next to nothing in common, and on such distances one branch swallows the rest.
    """
    np.fill_diagonal(similarities, 0)
    np.fill_diagonal(similarities, similarities.max(axis=1) + 1 / _STEPS)
    # Whole numbers make the product exact, in whatever order a CPU's BLAS sums them.
    rows = np.rint(similarities * _STEPS)
    products = rows @ rows.T
    lengths = np.sqrt(products.diagonal())
    return np.maximum(1 - products / (lengths[:, None] * lengths), 0)  # type: ignore[no-any-return]


def tree_table(joins: Sequence[Join], topics: pa.Table) -> pa.Table:
    """`topics` is the model's table of that name."""
    listed = topics.select(["share", "top_words", "top_word_probabilities"]).to_pylist()
    rows: list[dict[str, Any]] = []
    words = []
    for topic, row in enumerate(listed):
        leaf = {"node": topic, "topics": [topic], "height": 0.0}
        rows.append(leaf | {"share": row["share"], "top_words": row["top_words"]})
        weights = (row["share"] * probability for probability in row["top_word_probabilities"])
        words.append(Counter(dict(zip(row["top_words"], weights, strict=True))))
    nodes, height = list(rows), 0.0
    for kept, gone, cost in joins:
        first, second, height = nodes[kept], nodes[gone], max(height, cost)
        first["parent"] = second["parent"] = len(rows)
        words[kept] = Counter(dict((words[kept] + words[gone]).most_common(_WORDS_CARRIED)))
        nodes[kept] = {
            "node": len(rows),
            "topics": sorted(first["topics"] + second["topics"]),
            "share": first["share"] + second["share"],
            "top_words": list(words[kept])[:_NODE_WORDS],
            "height": height,
        }
        rows.append(nodes[kept])
    return pa.Table.from_pylist(rows, TREE_SCHEMA)


def joins_of(tree: pa.Table) -> list[Join]:
    """The inverse of `tree_table`."""
    lowest = list(range(len(tree)))
    children: dict[int, list[int]] = {}
    joins = []
    columns = (tree[name].to_pylist() for name in ("parent", "height"))
    for node, (parent, height) in enumerate(zip(*columns, strict=True)):
        if node in children:
            lowest[node], gone = sorted(children[node])
            joins.append(Join(lowest[node], gone, height))
        children.setdefault(parent, []).append(lowest[node])
    return joins


def pruned(joins: Sequence[Join], places: Sequence[int]) -> list[Join]:
    """The tree in which topic k stands where the old topic `places[k]` did, and no other does."""
    lowest = {place: topic for topic, place in enumerate(places)}
    left = []
    for kept, gone, cost in joins:
        present = sorted(lowest.pop(old) for old in (kept, gone) if old in lowest)
        if present:
            lowest[kept] = present[0]
        if len(present) == 2:
            left.append(Join(present[0], present[1], cost))
    return left
