"""Putting a model into use, by moving a pointer file."""

import logging
import os
from typing import Any

from lda_spark.errors import UserError, some_of
from lda_spark.model.manifest import Manifest
from lda_spark.runs.job import Job, PathLike
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.keywords import takes
from lda_spark.store.finished import Finished
from lda_spark.store.locations import Location
from lda_spark.store.pointers import Pointer, read_pointer, write_pointer
from lda_spark.store.verdicts import read_verdict
lazy from lda_spark.updating.lineage import Ledger, dropped_batches, drops_an_edit

_BATCHES_NAMED = 5

log = logging.getLogger(__name__)


@takes(EngineSettings)
def publish(
    model: PathLike,
    to: PathLike,
    rollback: bool = False,
    spark: Any = None,
    master: str | None = None,
    *,
    require_gate: bool = False,
    force: bool = False,
    **settings: Any,
) -> str:
    """Point the file `to` at a saved model, in one step, and return the model's id.

    Whatever takes a model's path takes that file too. A model that is older than the published one,
    or lacks one of its batches or edits, needs `rollback`. One that failed its gate needs `force`,
    as with `require_gate` does one that hasn't passed a gate against the published model.
    """
    with Job({"master": master, **settings}, spark=spark) as job:
        folder, file = job.model_folder(model), job.engines.locate(os.fspath(to))
        if file.is_folder():
            raise UserError(f"--to: {file} is a folder. Name a file, such as {file}/current.json.")
        folder.check_contents()
        old, new = read_pointer(file), Pointer.to(folder, file)
        if old != new:
            if not force:
                _require_no_failure(folder)
            if old and not (force or rollback):
                _require_no_step_back(job, folder, file, old, new)
            if old and require_gate and not force:
                _require_gate_against(folder, old)
            if old and old.family != new.family:
                log.warning(
                    "Topic ids change: neither `update` nor --align-to links the two models."
                )
            write_pointer(file, new)
        log.info("%s points to %s.", file, folder.location)
    return new.model_id


def _require_no_failure(folder: Finished) -> None:
    verdict = read_verdict(folder)
    if verdict and verdict.failures:
        raise UserError(
            f"{folder.location} failed its gate. {' '.join(verdict.failures)} To publish it all "
            "the same, add --force."
        )


def _require_gate_against(folder: Finished, published: Pointer) -> None:
    verdict = read_verdict(folder)
    if verdict is None or verdict.baseline != published.model_id:
        raise UserError(
            f"--require-gate: {folder.location} hasn't passed a gate against {published.model}. "
            "Run `lda-spark evaluate` on it, with the pointer as --baseline."
        )


def _require_no_step_back(
    job: Job, folder: Finished, file: Location, old: Pointer, new: Pointer
) -> None:
    if new.is_older_than(old):
        raise UserError(
            f"{folder.location} is older than {old.model}, which {file} points to. "
            "To go back to it, add --rollback."
        )
    try:
        published = _history(job.model_folder(file.uri, "--to"))
    except UserError as error:
        log.warning("The published model's batches can't be checked. %s", error)
        return
    own = _history(folder)
    if dropped := dropped_batches(*own, *published):
        names = [batch.batch_id or f"one of {batch.documents:,} documents" for batch in dropped]
        raise UserError(
            f"{folder.location} lacks batches that the published model has learned: "
            f"{some_of(names, _BATCHES_NAMED)}. Run the update again with --model {file}, "
            "or to drop them add --rollback."
        )
    if drops_an_edit(*own, *published):
        raise UserError(
            f"{folder.location} lacks an edit that the published model has. Run the update again "
            f"with --model {file}, or to undo the edit add --rollback."
        )


def _history(folder: Finished) -> tuple[Manifest, Ledger]:
    has_ledger = "ledger" in folder.table_names()
    ledger = Ledger.from_table(folder.table("ledger")) if has_ledger else Ledger()
    return Manifest.from_json(folder.manifest), ledger
