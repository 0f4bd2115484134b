"""Merging, dropping or splitting a model's topics, or cutting its tree, into a new model."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from lda_spark.editing.regrouping import Regrouping
from lda_spark.editing.tables import described_without_documents, with_changes
from lda_spark.errors import UserError
from lda_spark.formats.columns import matching
from lda_spark.model.model import Model
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.parent import Parent
from lda_spark.settings.editing import EditSettings
from lda_spark.settings.groups import EDIT, EDIT_INHERITS, EDIT_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import DocTopicsSettings, OutputSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.digests import digest
from lda_spark.store.finished import MODEL, DamagedError, find_finished
from lda_spark.store.model_folder import read_model, write_model
from lda_spark.updating.change_flags import with_names_and_changes
from lda_spark.updating.lineage import with_descent
lazy from lda_spark.runs.settling import settle


@takes(*EDIT)
def edit(model: ModelOrPath, documents: Any = None, spark: Any = None, **settings: Any) -> Model:
    """A new model, such as with `merge=[3, 7]` or `cut=10`. It is saved if `output` is given.

    With `documents`, which are best those that the model was trained on, the topics then settle on
    them. The table `topic_changes` maps the old ids to the new.
    """
    wanted = EditSettings.pick(settings)
    if wanted.split and documents is None:
        raise UserError("--split needs the documents, to find the topic's two themes. Add --input.")
    with Job(settings, documents, spark) as job:
        parent = Parent.load(job, model, "--model")
        regrouping = Regrouping.of(parent.model, wanted)
        if output := OutputSettings.pick(settings).output:
            with suppress(DamagedError):  # That is for --overwrite to mend.
                parent.require_elsewhere(
                    find_finished(job.engines.locate(output), MODEL), "an edit"
                )
        if documents is None:
            return _at_once(job, parent, regrouping)
        job.use_columns_of(parent.model)
        job.settings = _shape_of_doc_topics(job, parent.model) | dict(job.settings)
        request = _inherited(parent.model) | request_of(EDIT_RESULT, job.settings)
        return settle(job, parent, regrouping, request)


def _inherited(old: Model) -> dict[str, Any]:
    """The settings that settling, and later runs on the new model, take from the old one."""
    names = {name for group in EDIT_INHERITS for name in group.model_fields} | {"beta"}
    kept = {name: value for name, value in old.manifest.settings.items() if name in names}
    return {"seed": 1} | kept


def _shape_of_doc_topics(job: Job, old: Model) -> dict[str, Any]:
    """The old model's, with those of its kept columns that the input has."""
    trained, present = old.manifest.settings, job.rows(ColumnSettings.pick(job.settings)).schema
    kept = [name for name in trained.get("keep_columns", ()) if matching(name, present.names)]
    return DocTopicsSettings.pick(trained).model_dump() | {"keep_columns": kept}


def _at_once(job: Job, parent: Parent, regrouping: Regrouping) -> Model:
    old, fingerprint = parent.model, digest(parent.key)
    request = _inherited(old) | request_of((EditSettings,), job.settings) | {"doc_topics": False}
    with job.output_folder(MODEL, request) as output:
        if output and (done := output.already_done(fingerprint)):
            return read_model(done)
        model = described_without_documents(regrouping.model(), regrouping)
        model, warnings = with_names_and_changes(with_changes(model, regrouping))
        manifest = replace(
            model.manifest,
            settings=request,
            fingerprint=fingerprint,
            parent_path=parent.path,
            parent_key=parent.key,
            scores={},
            seconds={},
            notes=(
                "The topics haven't settled on documents. For that, and doc_topics, add --input.",
            ),
            warnings=(),
        )
        model = with_descent(replace(model, manifest=manifest.with_warnings(warnings)), old)
        if output:
            write_model(model, output)
    return model
