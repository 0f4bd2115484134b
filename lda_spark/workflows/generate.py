"""Drawing a corpus from the model, with the truth beside it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from lda_spark.model.generation import Process
from lda_spark.protocols.engine import Rows
from lda_spark.runs.job import Job
from lda_spark.settings.generation import GenerateSettings
from lda_spark.settings.groups import GENERATE, GENERATE_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import ModelFolderSettings

_CHUNKS_PER_FILE = 16


@takes(*GENERATE)
def generate(spark: Any = None, **settings: Any) -> Any:
    """Documents with `id` and `tokens`. `output` gets them and their true phi and theta.

    With a session they come as its DataFrame. Without one they come as an Arrow table, or as their
    folder's path if they are written. The settings are the flags of `lda-spark generate`.
    """
    request = request_of(GENERATE_RESULT, settings)
    with Job(settings, spark=spark) as job, job.output_folder("corpus", request) as output:
        finished = output.already_done("") if output else None
        if finished is None:
            process = Process.draw(GenerateSettings.pick(settings))
            chunks = job.engines.engine().range(process.chunks, _CHUNKS_PER_FILE)
            documents = _drawn(chunks, process.documents, {"tokens": pa.list_(pa.string())})
            if output is None:
                return documents.to_arrow() if spark is None else job.engines.for_caller(documents)
            documents.write(output.staged("documents"))
            if ModelFolderSettings.pick(settings).doc_topics:
                theta = _drawn(chunks, process.doc_topics, {"weights": pa.list_(pa.float32())})
                theta.write(output.staged("doc_topics"))
            output.write_table("topic_words", process.topic_words())
            finished = output.commit("", {})
        if spark is None:
            return (finished.location / "documents").uri.removeprefix("file://")
        return job.engines.saved_for_caller(finished.table_files("documents"))


def _drawn(
    chunks: Rows, draw_chunk: Callable[[int], pa.RecordBatch], columns: dict[str, pa.DataType]
) -> Rows:
    batches = chunks.batches().map_partitions(partial(_draw, draw_chunk))
    return chunks.with_batches(batches, pa.schema({"id": pa.int64()} | columns))


def _draw(
    draw_chunk: Callable[[int], pa.RecordBatch], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield from map(draw_chunk, batch["id"].to_pylist())
