"""The computed columns of the doc_topics table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, offsets_of
from lda_spark.model.intervals import beta_interval, weight_concentrations
from lda_spark.model.weighing import Weigher
from lda_spark.settings.output import DocTopicsSettings


def doc_topics_columns(
    bags: Bags, weigher: Weigher, settings: DocTopicsSettings
) -> dict[str, pa.Array]:
    """A row per document. One without a known word has null topics and weights."""
    topics, weights, empty = weigher.topics, weigher.weights(bags), bags.lengths == 0
    columns = {
        "tokens": pa.array(bags.lengths, pa.int32()),
        "top_topic": pa.array(weigher.top_topics(weights, bags.lengths), pa.int32(), mask=empty),
    }
    weights = weights[~empty]
    top = _largest(weights, settings.top_topics) if settings.top_topics else None
    values = [weights if top is None else np.take_along_axis(weights, top, axis=1)]
    if settings.intervals:
        concentrations = weight_concentrations(bags.take(~empty), weights, topics)
        if top is not None:
            concentrations = np.take_along_axis(concentrations, top, axis=1)
        values += beta_interval(values[0], concentrations, settings.intervals)
    names, flat = value_names(settings), [pa.array(v.ravel(), pa.float32()) for v in values]
    if top is None:
        lists = (_lists(items, len(topics), empty) for items in flat)
        return columns | dict(zip(names, lists, strict=True))
    entries = pa.StructArray.from_arrays([top.ravel(), *flat], ["topic", *names])
    return columns | {"top_topics": _lists(entries, top.shape[1], empty)}


def value_names(settings: DocTopicsSettings) -> tuple[str, ...]:
    """Of the weights and any bounds: columns, or with `top_topics` the fields of its entries."""
    if settings.top_topics:
        return ("weight", "lower", "upper") if settings.intervals else ("weight",)
    return ("weights", "weights_lower", "weights_upper") if settings.intervals else ("weights",)


def leading_topics(ids: pa.Array, columns: dict[str, pa.Array]) -> pa.Table:
    """Each scored document's heaviest `topic` and its `weight`, with its `tokens` and `id`."""
    rows = pa.table({"tokens": columns["tokens"], "id": ids}).filter(
        columns["top_topic"].is_valid()
    )
    if "weights" in columns:
        weights = columns["weights"].drop_null().flatten().to_numpy()
        weights = weights.reshape(len(rows), -1 if len(rows) else 1)
        topic, weight = weights.argmax(axis=1).astype(np.int32), weights.max(axis=1)
    else:
        topic, weight, *_ = pc.list_element(columns["top_topics"].drop_null(), 0).flatten()
    return pa.table({"topic": topic, "tokens": rows["tokens"], "id": rows["id"], "weight": weight})


def _largest(weights: Array, count: int) -> Array:
    """Each row's topics by falling weight, the lower id first among equals."""
    # Positive floats order as their bits do, so one integer holds both the weight and the id.
    ranks = -(weights.view(np.int32).astype(np.int64) << 16) + np.arange(weights.shape[1])
    if count < weights.shape[1]:
        ranks = np.partition(ranks, count - 1, axis=1)[:, :count]
    topics: Array = np.sort(ranks, axis=1) & 0xFFFF
    return topics.astype(np.int32)


def _lists(items: pa.Array, width: int, empty: Array) -> pa.Array:
    offsets = pa.array(offsets_of(np.where(empty, 0, width)), pa.int32())
    return pa.ListArray.from_arrays(offsets, items, mask=pa.array(empty))
