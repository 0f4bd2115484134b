"""Scoring documents with a model."""

import logging
import os
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lda_spark.corpus.documents import select_documents
from lda_spark.corpus.fingerprints import rows_fingerprint
from lda_spark.model.model import Model
from lda_spark.runs.loading import load_model
from lda_spark.runs.outputs import open_output, read_table, request_of, stage_frame
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.settings.groups import INFER, INFER_RESULT
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import DocTopicsSettings, OutputSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.digests import digest

KIND = "doc_topics"

log = logging.getLogger(__name__)


@takes(*INFER)
def infer(
    model: Model | str | os.PathLike[str], documents: DataFrame, **settings: Any
) -> DataFrame:
    """The documents' doc_topics table, which is also written if `output` is given.

    The settings are the flags of `lda-spark infer`, such as `top_topics=3`.
    """
    spark = documents.sparkSession
    loaded = load_model(model, spark)
    request = request_of([group.pick(settings) for group in INFER_RESULT])
    request["model"] = loaded.model_id
    # The model's id leaves out what else shapes the table.
    request["text_recipe"] = digest(loaded.vocabulary.recipe.to_json())
    request["names"] = dict(sorted(loaded.names.items()))
    selected = select_documents(documents, ColumnSettings.pick(settings))
    doc_topics = DocTopicsSettings.pick(settings)
    with open_output(spark, OutputSettings.pick(settings), KIND, request, [documents]) as output:
        if output is None:
            return score_documents(selected, loaded, doc_topics)
        fingerprint = rows_fingerprint(selected)
        finished = output.already_done(fingerprint)
        if finished is None:
            stage_frame(score_documents(selected, loaded, doc_topics), output, "")
            staged = spark.read.parquet(output.staged("").pattern)
            counts = staged.agg(F.count("*").alias("read"), F.count("top_topic").alias("scored"))
            read, known = counts.collect()[0]
            facts = {
                "model_id": loaded.model_id,
                "documents": {"read": read, "empty": read - known},
            }
            finished = output.commit(fingerprint, facts)
    counted = finished.manifest["documents"]
    for note in selected.notes:
        log.info("%s", note)
    log.info(
        f"{finished.location} has {counted['read']:,} documents, "
        f"{counted['empty']:,} of them without a known word."
    )
    return read_table(spark, finished, "")
