"""Saving a model that is in memory, and a model's tables as DataFrames."""

import os
from typing import TYPE_CHECKING

from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.loading import load_model, located, model_folder
from lda_spark.settings.output import OutputSettings
from lda_spark.store.finished import MODEL, find_finished
from lda_spark.store.model_folder import DOC_TOPICS, write_model
from lda_spark.store.names import read_names
from lda_spark.store.output import Output

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def save_model(
    model: Model,
    output: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    spark: SparkSession | None = None,
) -> None:
    """Write the model's folder, without doc_topics. A local one needs no Spark.

    A folder that already holds this model is left as it is. Any other model needs `overwrite`.
    """
    with located(str(OutputSettings(output=os.fspath(output)).output), spark) as location:
        existing = None if overwrite else find_finished(location, MODEL)
        if existing:
            if (existing.manifest["model_id"], read_names(existing)) != (
                model.model_id,
                model.names,
            ):
                raise UserError(
                    f"{location} already holds another model, or this one with other names. "
                    "Name another folder, or pass overwrite=True."
                )
            existing.check_contents()
            return
        # So that a later `train` into this folder doesn't take it for one with doc_topics.
        request = {**model.manifest.settings, "doc_topics": False}
        folder = Output(location, MODEL, request, overwrite)
        try:
            write_model(model, folder)
        finally:
            folder.abandon()


def model_table(model: Model | str | os.PathLike[str], name: str, spark: SparkSession) -> DataFrame:
    """One of a model's tables, such as `topics` or `topic_words`, as a Spark DataFrame.

    `doc_topics` isn't kept in memory, so for that one give the model's folder.
    """
    from lda_spark.engines.spark.frames import frame_of
    from lda_spark.runs.outputs import read_table

    if name != DOC_TOPICS or isinstance(model, Model):
        return frame_of(load_model(model, spark).table(name), spark)
    with model_folder(os.fspath(model), spark) as folder:
        if DOC_TOPICS not in folder.table_names():
            raise UserError(f"{folder.location} has no doc_topics. Compute it with infer.")
        return read_table(spark, folder, DOC_TOPICS)
