"""Telling whether two inputs are the same, in whatever order their rows come."""

from pyspark.sql import Column
from pyspark.sql import functions as F

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.formats.columns import quoted


def row_hash(documents: Documents) -> Column:
    """Of a row's id, kept columns and content."""
    carried = F.to_json(F.struct("id", *map(quoted, documents.kept)), {"timeZone": "UTC"})
    return F.xxhash64(carried, CONTENT)


def rows_fingerprint(documents: Documents) -> str:
    with explain_read_errors():
        summed = documents.frame.agg(F.sum(row_hash(documents).cast("decimal(38, 0)"))).collect()
    return f"{int(summed[0][0] or 0) % 2**64:016x}"
