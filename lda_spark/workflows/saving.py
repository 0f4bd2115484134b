"""Saving a model that is in memory."""

import os
from typing import Any

from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.job import Job, PathLike
from lda_spark.settings.output import OutputSettings
from lda_spark.store.finished import MODEL, find_finished
from lda_spark.store.model_folder import write_model
from lda_spark.store.names import read_names
from lda_spark.store.output import Output


def save_model(
    model: Model,
    output: PathLike,
    *,
    overwrite: bool = False,
    spark: Any = None,
) -> None:
    """Write the model's folder, without doc_topics.

    A folder that already holds this model is left as it is. Any other model needs `overwrite`.
    """
    with Job({}, spark=spark) as job:
        location = job.engines.locate(str(OutputSettings(output=os.fspath(output)).output))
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
