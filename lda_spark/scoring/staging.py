"""Writing doc_topics, and reading it back to see what was written."""

from dataclasses import dataclass

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.protocols.engine import Rows
from lda_spark.scoring.columns import leading_topics
from lda_spark.scoring.typical import most_typical
from lda_spark.store.locations import Location


@dataclass(frozen=True)
class Survey:
    """Of some rows of doc_topics."""

    rows: int
    empty: int
    typical: pa.Table
    """The result of `most_typical`."""

    @staticmethod
    def of(rows: pa.RecordBatch) -> Survey:
        columns = dict(zip(rows.schema.names, rows.columns, strict=True))
        typical = most_typical(leading_topics(rows["id"], columns))
        return Survey(len(rows), rows["top_topic"].null_count, typical)

    def __add__(self, other: Survey) -> Survey:
        typical = most_typical(pa.concat_tables([self.typical, other.typical]))
        return Survey(self.rows + other.rows, self.empty + other.empty, typical)


def survey(doc_topics: Rows) -> Survey:
    wanted = {"id", "tokens", "top_topic", "weights", "top_topics"}
    rows = doc_topics.select({name: (name,) for name in doc_topics.schema.names if name in wanted})
    nothing = Survey.of(pa.RecordBatch.from_pylist([], rows.schema))
    return rows.batches().map(Survey.of).reduce(Survey.__add__, nothing)


def stage(doc_topics: Rows, folder: Location, expected: int) -> Survey:
    """Refuses a table that hasn't a row for each of the documents that were read before."""
    doc_topics.write(folder)
    files = [folder / name for name in folder.children() if name.startswith("part-")]
    written = survey(doc_topics.engine.read_table(files))
    if written.rows != expected:
        raise UserError(
            f"{expected:,} documents were read and {written.rows:,} were written, so nothing is "
            "kept. The input changed during the run, or a failed task left files. Run it again."
        )
    return written
