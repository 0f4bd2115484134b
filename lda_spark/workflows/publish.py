"""Putting a model into use, by moving a pointer file."""

import logging
import os
from typing import TYPE_CHECKING

from lda_spark.errors import UserError
from lda_spark.runs.loading import located, model_folder
from lda_spark.store.pointers import Pointer, read_pointer, write_pointer

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger(__name__)


def publish(
    model: str | os.PathLike[str],
    to: str | os.PathLike[str],
    rollback: bool = False,
    spark: SparkSession | None = None,
    master: str | None = None,
) -> str:
    """Point the file `to` at a saved model, in one step, and return the model's id.

    Whatever takes a model's path takes that file too. A model older than the published one is
    refused, unless `rollback` is set. Local paths need no Spark.
    """
    with (
        model_folder(os.fspath(model), spark, master) as folder,
        located(os.fspath(to), spark, master) as file,
    ):
        if file.is_folder():
            raise UserError(f"--to: {file} is a folder. Name a file, such as {file}/current.json.")
        folder.check_contents()
        old, new = read_pointer(file), Pointer.to(folder, file)
        if old and new.is_older_than(old) and not rollback:
            raise UserError(
                f"{folder.location} is older than {old.model}, which {file} points to. "
                "To go back to it, add --rollback."
            )
        if old and old.family != new.family:
            log.warning("Topic ids change: neither `update` nor --align-to links the two models.")
        if old != new:
            write_pointer(file, new)
        log.info("%s points to %s.", file, folder.location)
    return new.model_id
