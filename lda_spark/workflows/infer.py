"""Scoring documents with a model."""

import logging
from typing import Any

from lda_spark.corpus.fingerprints import RowsHash
from lda_spark.engines.choice import is_spark_frame
from lda_spark.model.model import Model
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.metrics import clear_metrics, save_metrics
from lda_spark.runs.streams import is_stream, keeping_event_time, require_scoring_alone
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.scoring.empty_days import typed_like_training
from lda_spark.scoring.staging import Survey, stage, survey
from lda_spark.settings.groups import INFER, INFER_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.store.digests import digest

KIND = "doc_topics"

log = logging.getLogger(__name__)


@takes(*INFER)
def infer(model: ModelOrPath, documents: Any, **settings: Any) -> Any:
    """The documents' doc_topics table, which is also written if `output` is given.

    It is of the documents' own kind: a Spark, pandas, polars or Arrow table, or a list of dicts. A
    path gives an Arrow table, or with `output` that path. A stream gives a stream. The settings
    are the flags of `lda-spark infer`, such as `top_topics=3`.
    """
    if is_stream(documents):
        require_scoring_alone(settings)
    with Job(settings, documents, takes_streams=True) as job:
        clear_metrics(job)
        job.use_columns_of(loaded := job.model(model))
        columns = ColumnSettings.pick(job.settings)
        selected = job.documents(
            keeping_event_time(documents, columns) if is_stream(documents) else columns
        )
        request = request_of(INFER_RESULT, job.settings) | {
            "model": loaded.model_id,
            # The model's id leaves out what else shapes the table.
            "text_recipe": digest(loaded.vocabulary.recipe.to_json()),
            "names": dict(sorted(loaded.names.items())),
        }
        wanted = DocTopicsSettings.pick(settings)
        with job.output_folder(KIND, request) as output:
            if output is None:
                rows = score_documents(selected, loaded, wanted)
                if settings.get("metrics_output"):
                    save_metrics(job, _facts(loaded, survey(rows)))
                return job.engines.like(job.given, rows)
            read = selected.batches().map(RowsHash.of).reduce(RowsHash.__add__, RowsHash())
            selected = selected if read.rows else typed_like_training(selected, loaded)
            finished = output.already_done(str(read))
            if finished is None:
                written = stage(
                    score_documents(selected, loaded, wanted), output.staged(""), read.rows
                )
                source = {"source": selected.rows.provenance.to_json()}
                finished = output.commit(str(read), _facts(loaded, written) | source)
        counts = finished.manifest["documents"]
        save_metrics(job, {"model_id": loaded.model_id, "documents": counts})
        for note in selected.notes:
            log.info("%s", note)
        log.info(
            f"{finished.location} has {counts['read']:,} documents, "
            f"{counts['empty']:,} of them without a known word."
        )
        if isinstance(job.given, SourceSettings):
            return settings["output"]
        if is_spark_frame(documents):
            return job.engines.saved_for_caller(finished.table_files(""))
        # The saved rows may be in another order than the caller's.
        return job.engines.like(documents, score_documents(selected, loaded, wanted))


def _facts(model: Model, scored: Survey) -> dict[str, Any]:
    return {"model_id": model.model_id, "documents": {"read": scored.rows, "empty": scored.empty}}
