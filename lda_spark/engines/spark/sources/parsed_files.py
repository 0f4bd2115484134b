"""Tasks that read files as the embedded engine does."""

import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import IO

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lda_spark.engines.spark.frames import spark_schema
from lda_spark.engines.spark.sources.feeds import Feed
from lda_spark.formats.columnar import ColumnarReader
from lda_spark.formats.layout import Layout, regrouped, skipped_note
from lda_spark.formats.listing import InputFile
from lda_spark.formats.readers import Request
from lda_spark.formats.text_files import naming_faults
from lda_spark.formats.types import string_array
lazy from lda_spark.formats.json_reader import JsonReader, Survey

type Streams = Iterable[tuple[InputFile, IO[bytes]]]


def parse_files(feed: Feed, layout: Layout, schema: pa.Schema) -> DataFrame:
    feed = _for_reader(feed, layout.reader)
    rows = feed.run(partial(_rows, layout, schema), spark_schema(schema))
    # The slower work that follows needn't wait for a few tasks.
    return rows.repartition(feed.slots) if feed.leaves_slots_idle else rows


def bad_rows_note(feed: Feed, layout: Layout, schema: pa.Schema) -> Sequence[str]:
    """A pass of its own, since an accumulator would count twice on a retry."""
    if not layout.skips_bad_rows or isinstance(layout.reader, ColumnarReader):
        return []
    problems = _for_reader(feed, layout.reader).run(partial(_problems, layout, schema), "p string")
    [(count, example)] = problems.agg(F.count("p"), F.min("p")).collect()
    return skipped_note(count, example)


def survey_in_tasks(feed: Feed, reader: JsonReader, request: Request) -> list[Survey]:
    feed = _for_reader(replace(feed, files=request.files), reader)
    return [
        pickle.loads(row[0]) for row in feed.run(partial(_surveys, reader), "s binary").collect()
    ]


def _for_reader(feed: Feed, reader: object) -> Feed:
    if isinstance(reader, ColumnarReader):
        return replace(feed, can_share=reader.can_share)
    if isinstance(reader, JsonReader):
        return replace(feed, can_share=reader.can_share, is_by_line=True, break_at="}")
    return feed


def _rows(layout: Layout, schema: pa.Schema, streams: Streams) -> Iterator[pa.RecordBatch]:
    return regrouped(item for item in _read(layout, schema, streams) if not isinstance(item, str))


def _problems(layout: Layout, schema: pa.Schema, streams: Streams) -> Iterator[pa.RecordBatch]:
    found = (item for item in _read(layout, schema, streams) if isinstance(item, str))
    return regrouped(pa.record_batch({"p": string_array([problem])}) for problem in found)


def _read(layout: Layout, schema: pa.Schema, streams: Streams) -> Iterator[pa.RecordBatch | str]:
    for file, raw in streams:
        if raw.seekable() or not isinstance(layout.reader, ColumnarReader):
            yield from layout.batches(raw, file, schema)
            continue
        # Parquet and ORC are read from their ends.
        with tempfile.TemporaryFile() as copy, naming_faults(file.location):
            shutil.copyfileobj(raw, copy)
            yield from layout.batches(copy, file, schema)


def _surveys(reader: JsonReader, streams: Streams) -> Iterator[pa.RecordBatch]:
    surveys = []
    for file, raw in streams:
        with naming_faults(file.location):
            surveys.append(pickle.dumps(reader.survey(raw, file)))
    yield pa.record_batch({"s": pa.array(surveys, pa.binary())})
