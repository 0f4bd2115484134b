"""A column of word-count vectors, as bags of word ids. Executors import this for every task."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from lda_spark.arrays.bags import MAX_DOCUMENT_TOKENS, Bags
from lda_spark.arrays.layout import Array, narrowed, offsets_of, run_sums
from lda_spark.errors import TaskError, UserError
from lda_spark.formats.columns import listed, quoted

VECTOR = pa.schema(
    {"size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())}
)
NO_SIZE = -1
"""Of a null vector, which is an empty document."""

_NUMBER_ARRAYS = ("array<double>", "array<float>", "array<int>", "array<bigint>")
_TOKENS_PER_BATCH = 4_000_000


def vector_fields(frame: DataFrame, name: str) -> list[Column]:
    """The columns of `VECTOR`, for sparse vectors, dense vectors or arrays of numbers."""
    found = [column for column in frame.columns if column.lower() == name.lower()]
    if not found:
        raise UserError(
            f"There is no column {name!r} among {listed(frame.columns)}. "
            "Name the right one with featuresCol."
        )
    column, kind = F.col(quoted(name)), frame.schema[found[0]].dataType.simpleString()
    if kind == "vector":
        size, indices, values = (F.unwrap_udt(column)[field] for field in VECTOR.names)
    elif kind in _NUMBER_ARRAYS:
        size, indices, values = F.lit(None), F.lit(None), column.cast("array<double>")
    else:
        raise UserError(
            f"featuresCol needs vectors of word counts, such as CountVectorizer's, and {name!r} "
            f"is {kind}. For text or tokens use lda_spark.train."
        )
    return [
        F.coalesce(size, F.size(values), F.lit(NO_SIZE)).alias("size"),
        F.coalesce(indices, F.transform(values, lambda _, index: index)).alias("indices"),
        values.alias("values"),
    ]


def bags_of_vectors(vectors: pa.RecordBatch, words: int) -> Iterator[Bags]:
    """A bag for each row, in order, a few million tokens at a time."""
    sizes = vectors["size"].to_numpy()
    if len(others := sizes[(sizes != words) & (sizes != NO_SIZE)]):
        raise TaskError(
            f"A vector has {others[0]:,} entries where {words:,} are expected. "
            "Make all vectors with the same CountVectorizerModel."
        )
    offsets = offsets_of(vectors["values"].value_lengths().fill_null(0).to_numpy())
    ids, values = (
        vectors[name].flatten().to_numpy(zero_copy_only=False) for name in ("indices", "values")
    )
    if len(ids) != len(values) or not ((ids >= 0) & (ids < words)).all():
        raise TaskError("A sparse vector's indices don't fit its size or its values.")
    counts = _whole_counts(values)
    lengths = run_sums(counts, offsets)
    if lengths.max(initial=0) > MAX_DOCUMENT_TOKENS:
        raise TaskError(
            f"A vector's counts sum to more than {MAX_DOCUMENT_TOKENS:,}, which is the limit. "
            "Split that document, or leave it out."
        )
    cuts = np.flatnonzero(np.diff(offsets_of(lengths)[:-1] // _TOKENS_PER_BATCH)) + 1
    for first, end in zip([0, *cuts], [*cuts, len(lengths)], strict=True):
        cells = slice(offsets[first], offsets[end])
        yield Bags.keyed_by_ids(offsets_of(lengths[first:end]), ids[cells].repeat(counts[cells]))


def bags_with_words(words: int, batches: Iterable[pa.RecordBatch]) -> Iterator[Bags]:
    for vectors in batches:
        for bags in bags_of_vectors(vectors, words):
            yield Bags(bags.keys, bags.offsets, narrowed(bags.words)).take(bags.lengths > 0)


def tally(words: int, bags: Bags) -> Array:
    """The count of each word, and last the number of documents."""
    return np.append(np.bincount(bags.words, minlength=words), len(bags))


def _whole_counts(values: Array) -> Array:
    if len(bad := values[~np.isfinite(values) | (values < 0)]):
        raise TaskError(f"A vector holds {bad[0]}. Word counts are finite and never negative.")
    if len(fractions := values[values != np.floor(values)]):
        raise TaskError(
            f"A vector holds {fractions[0]}, and LDA samples whole word counts. If these are "
            "TF-IDF weights, set featuresCol to the counts that went into IDF, and leave common "
            "words out with CountVectorizer's maxDF."
        )
    return np.minimum(values, MAX_DOCUMENT_TOKENS + 1).astype(np.int64)
