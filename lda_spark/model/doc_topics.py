"""The computed columns of the doc_topics table."""

import numpy as np
import pyarrow as pa

from lda_spark.model.topics import Topics
from lda_spark.sampling.bags import Bags
from lda_spark.sampling.inference import infer_weights
from lda_spark.sampling.layout import Array, offsets_of
from lda_spark.settings.output import DocTopicsSettings


def doc_topics_columns(
    bags: Bags, topics: Topics, settings: DocTopicsSettings
) -> dict[str, pa.Array]:
    """A row per document. One without a known word has null topics and weights."""
    weights, empty = infer_weights(bags, topics.phi), bags.lengths == 0
    columns = {
        "tokens": pa.array(bags.lengths, pa.int32()),
        "top_topic": pa.array(weights.argmax(axis=1), pa.int32(), mask=empty),
    }
    weights = weights[~empty]
    if settings.top_topics is None:
        return columns | {"weights": _lists(pa.array(weights.ravel()), len(topics), empty)}
    top = _largest(weights, settings.top_topics)
    fields = [top.ravel(), np.take_along_axis(weights, top, axis=1).ravel()]
    pairs = pa.StructArray.from_arrays(fields, ["topic", "weight"])
    return columns | {"top_topics": _lists(pairs, top.shape[1], empty)}


def _largest(weights: Array, count: int) -> Array:
    """Each row's topics by falling weight, the lower id first among equals."""
    # Positive floats order as their bits do, so one integer holds both the weight and the id.
    ranks = -(weights.view(np.int32).astype(np.int64) << 16) + np.arange(weights.shape[1])
    if count < weights.shape[1]:
        ranks = np.partition(ranks, count - 1, axis=1)[:, :count]
    return (np.sort(ranks, axis=1) & 0xFFFF).astype(np.int32)


def _lists(items: pa.Array, width: int, empty: Array) -> pa.Array:
    offsets = pa.array(offsets_of(np.where(empty, 0, width)), pa.int32())
    return pa.ListArray.from_arrays(offsets, items, mask=pa.array(empty))
