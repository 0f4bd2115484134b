"""doc_topics tables made by hand."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lda_spark.analysis.trends import sum_by
from lda_spark.engines.embedded.engine import EmbeddedEngine


def doc_topics(weights, tokens=100, **columns):
    weights = np.asarray(weights, np.float32)
    lists = pa.FixedSizeListArray.from_arrays(weights.ravel(), weights.shape[1])
    own = {
        "id": np.arange(len(weights)),
        "tokens": np.broadcast_to(tokens, len(weights)).astype(np.int32),
        "top_topic": weights.argmax(axis=1),
        "weights": lists.cast(pa.list_(pa.float32())),
    }
    return pa.table(own | columns)


def rows_of(table, batch=None):
    rows = EmbeddedEngine().from_arrow(table)
    return replace(rows, read=lambda _: table.to_batches(batch))


def trend_by(values, weights, tokens=100, sources=None, name="by"):
    columns = {name: values} | ({} if sources is None else {"source": sources})
    rows, cluster = (
        rows_of(doc_topics(weights, tokens, **columns)),
        None if sources is None else "source",
    )
    return sum_by(
        rows,
        name,
        np.full(weights.shape[1], 1 / weights.shape[1]),
        is_asked_for=True,
        cluster=cluster,
    )
