"""Drawing a corpus from the model, with the truth beside it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from lda_spark.arrays.layout import padded
from lda_spark.model.generation import Process
from lda_spark.runs.outputs import open_output, read_table, request_of, stage_frame
from lda_spark.settings.generation import GenerateSettings
from lda_spark.settings.groups import GENERATE, GENERATE_RESULT
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import ModelFolderSettings, OutputSettings

_CHUNKS_PER_FILE = 16


@takes(*GENERATE)
def generate(spark: SparkSession, **settings: Any) -> DataFrame:
    """Documents with `id` and `tokens`. `output` gets them and their true phi and theta.

    The settings are the flags of `lda-spark generate`.
    """
    request = request_of([group.pick(settings) for group in GENERATE_RESULT])
    with open_output(spark, OutputSettings.pick(settings), "corpus", request) as output:
        finished = output.already_done("") if output else None
        if finished is None:
            process = Process.draw(GenerateSettings.pick(settings))
            files = padded(
                -(-process.chunks // _CHUNKS_PER_FILE), spark.sparkContext.defaultParallelism
            )
            chunks = spark.range(process.chunks, numPartitions=min(files, process.chunks))
            documents = chunks.mapInArrow(
                partial(_draw, process.documents), "id long, tokens array<string>"
            )
            if output is None:
                return documents
            stage_frame(documents, output, "documents")
            if ModelFolderSettings.pick(settings).doc_topics:
                theta = chunks.mapInArrow(
                    partial(_draw, process.doc_topics), "id long, weights array<float>"
                )
                stage_frame(theta, output, "doc_topics")
            output.write_table("topic_words", process.topic_words())
            finished = output.commit("", {})
    return read_table(spark, finished, "documents")


def _draw(
    draw_chunk: Callable[[int], pa.RecordBatch], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield from map(draw_chunk, batch["id"].to_pylist())
