"""The columns that a model computes from count vectors.

They are UDFs, so that the caller's other columns never pass through Python, whatever their types.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.ml.functions import array_to_vector
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import arrow_udf

from lda_spark.arrays.bags import Bags
from lda_spark.ml.count_vectors import bags_of_vectors, vector_fields
from lda_spark.model.perplexity import completion_by_document, documents_at_once
from lda_spark.model.topics import Topics
from lda_spark.sampling.inference import infer_weights

HELD_OUT = "struct<logLikelihood:double,tokens:bigint>"
UNPACKED = "_lda_spark_vector"


def with_unpacked(dataset: DataFrame, features: str) -> DataFrame:
    """With the vectors' fields as the struct `UNPACKED`, for the functions below."""
    # Spark 4.3 fails on a vector column that passes a UDF straight from a columnar scan. A plain
    # projection would be merged into the UDF, but this one-row `explode` stays between them.
    fields = F.struct(*vector_fields(dataset, features))
    return dataset.withColumn(UNPACKED, F.explode(F.array(fields)))


def topic_distribution(vector: Column, topics: Topics) -> Column:
    """Zeros for an empty document, as in MLlib."""

    def weights(bags: Bags) -> pa.Array:
        rows = infer_weights(bags, topics.phi) * (bags.lengths > 0)[:, None]
        offsets = np.arange(len(rows) + 1, dtype=np.int32) * len(topics)
        return pa.ListArray.from_arrays(offsets, rows.ravel())

    return array_to_vector(_computed(vector, topics, weights, "array<float>"))


def held_out_scores(vector: Column, topics: Topics) -> Column:
    """Each document's score by document completion, and how many tokens it covers."""

    def scores(bags: Bags) -> pa.Array:
        return pa.StructArray.from_arrays(
            completion_by_document(bags, topics), ["logLikelihood", "tokens"]
        )

    return _computed(vector, topics, scores, HELD_OUT)


def _computed(
    vector: Column, topics: Topics, compute: Callable[[Bags], pa.Array], kind: str
) -> Column:
    def over_batches(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        most = documents_at_once(topics)
        for batch in batches:
            vectors = pa.RecordBatch.from_struct_array(batch)
            for first in range(0, len(vectors), most):
                for bags in bags_of_vectors(vectors.slice(first, most), topics.word_topic.words):
                    yield compute(bags)

    return arrow_udf(over_batches, kind)(vector)  # type: ignore[call-overload, no-any-return]
