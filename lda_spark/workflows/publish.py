"""Putting a model into use, by moving a pointer file."""

import logging
import os
from typing import Any

from lda_spark.errors import UserError
from lda_spark.runs.job import Job, PathLike
from lda_spark.store.pointers import Pointer, read_pointer, write_pointer

log = logging.getLogger(__name__)


def publish(
    model: PathLike,
    to: PathLike,
    rollback: bool = False,
    spark: Any = None,
    master: str | None = None,
) -> str:
    """Point the file `to` at a saved model, in one step, and return the model's id.

    Whatever takes a model's path takes that file too. A model older than the published one is
    refused, unless `rollback` is set.
    """
    with Job({"master": master}, spark=spark) as job:
        folder, file = job.model_folder(model), job.engines.locate(os.fspath(to))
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
