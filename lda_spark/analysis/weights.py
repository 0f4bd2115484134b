"""The weights in a doc_topics table, whether it holds them all or each row's largest."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Rows


def only(doc_topics: Rows, *columns: str) -> Batches[pa.RecordBatch]:
    return doc_topics.select({name: (name,) for name in columns}).batches()


def weights_column(schema: pa.Schema) -> str:
    return "weights" if "weights" in schema.names else "top_topics"


def scored_rows(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Those that have a known word, and so weights."""
    is_scored = pc.greater(rows["tokens"], 0)
    return rows if is_scored.true_count == len(rows) else rows.filter(is_scored)


def weights_of(scored: pa.RecordBatch, topics: int) -> Array:
    """float32 [rows, topics], with 0 for a weight that wasn't saved."""
    entries = scored[weights_column(scored.schema)].flatten()
    if not pa.types.is_struct(entries.type):
        saved: Array = entries.to_numpy()
        return saved.reshape(len(scored), topics)
    weights = np.zeros((len(scored), topics), np.float32)
    owners = np.repeat(np.arange(len(scored)), pc.list_value_length(scored["top_topics"]))
    weights[owners, entries.field("topic").to_numpy()] = entries.field("weight").to_numpy()
    return weights
