"""The report's shares by column: which columns, and from which table."""

import logging
from collections.abc import Sequence

from lda_spark.analysis.trends import Trend, sum_by
from lda_spark.corpus.documents import RESERVED
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, matching
from lda_spark.model.model import Model
from lda_spark.protocols.engine import Rows
from lda_spark.runs.job import Job
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.finished import Finished
from lda_spark.store.model_folder import DOC_TOPICS

log = logging.getLogger(__name__)


def topic_trends(
    job: Job, model: Model, folder: Finished | None, columns: ColumnSettings, by: Sequence[str]
) -> list[Trend]:
    """From the saved doc_topics if it has the columns, and else by scoring the documents."""
    settings = model.manifest.settings
    kept = settings.get("keep_columns", [])
    # A kept text column is the documents themselves, which the page shows only when asked.
    names = by or [name for name in kept if not matching(name, settings.get("text_column", []))]
    if not names:
        return []
    saved = kept if folder and folder.table_files(DOC_TOPICS) else []
    missing = [name for name in names if not matching(name, saved)]
    if folder and not missing:
        doc_topics = job.engines.read_table(folder.table_files(DOC_TOPICS))
        return _sum_each(doc_topics, names, model, bool(by))
    if job.given is not None:
        return _sum_each_anew(job, columns, names, model, bool(by))
    if by:
        has = f"only {listed(saved)}" if saved else "no saved doc_topics with kept columns"
        raise UserError(
            f"--by: the model has no column {missing[0]!r}: it has {has}. Add --input to take the "
            "column from there, or train with --keep-columns."
        )
    log.warning("Shares by %s need a saved model's doc_topics, or the documents.", listed(names))
    return []


def _sum_each_anew(
    job: Job, columns: ColumnSettings, names: Sequence[str], model: Model, is_asked_for: bool
) -> list[Trend]:
    if not is_asked_for:
        names = [name for name in names if matching(name, job.rows(columns).schema.names)]
    try:
        documents = job.documents(columns.replace(keep_columns=names))
    except UserError as error:
        raise UserError(str(error).replace("--keep-columns", "--by")) from None
    scored = score_documents(documents, model, DocTopicsSettings())
    with scored.batches().cached() as batches:
        return _sum_each(scored.with_batches(batches, scored.schema), names, model, is_asked_for)


def _sum_each(
    doc_topics: Rows, names: Sequence[str], model: Model, is_asked_for: bool
) -> list[Trend]:
    kept = [column for column in doc_topics.schema.names if column not in RESERVED]
    weights = "weights" if "weights" in doc_topics.schema.names else "top_topics"
    trends = []
    for column in dict.fromkeys(column for name in names for column in matching(name, kept)):
        rows = doc_topics.select({name: (name,) for name in (column, "tokens", weights)})
        topics = len(model.topics)
        if trend := sum_by(rows.batches(), rows.schema, column, topics, is_asked_for=is_asked_for):
            trends.append(trend)
        elif not is_asked_for:
            log.info("No shares by %r, whose values don't form groups. --by shows it.", column)
    return trends
