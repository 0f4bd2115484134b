"""Gathering the typical documents while the documents are scored, at the cost of no further job.

An accumulator may count a task twice, which doesn't change a choice of the best.
"""

import pyarrow as pa
from pyspark import Accumulator, AccumulatorParam

from lda_spark.corpus.documents import Documents
from lda_spark.engines.spark.frames import arrow_schema
from lda_spark.scoring.typical import most_typical


class TypicalDocuments:
    """Tasks `offer` candidates, and after the job the driver takes the `result`."""

    def __init__(self, documents: Documents) -> None:
        context = documents.frame.sparkSession.sparkContext
        self._best: Accumulator[pa.Table | None] = context.accumulator(None, _KeepBest())
        self._id_type = arrow_schema(documents.frame.select("id").schema).field("id").type

    def offer(self, candidates: pa.Table) -> None:
        self._best.add(candidates)

    def result(self) -> pa.Table:
        # pyspark never forgets an accumulator, so it is left holding nothing.
        best, self._best.value = self._best.value, None
        if best is not None:
            return best
        numbers = {"topic": pa.int32(), "weight": pa.float32(), "tokens": pa.int32()}
        return pa.schema(numbers | {"id": self._id_type}).empty_table()


class _KeepBest(AccumulatorParam[pa.Table | None]):
    def zero(self, value: pa.Table | None) -> None:
        return None

    def addInPlace(self, value1: pa.Table | None, value2: pa.Table | None) -> pa.Table | None:
        tables = [table for table in (value1, value2) if table is not None]
        return most_typical(pa.concat_tables(tables)) if tables else None
