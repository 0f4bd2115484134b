"""The report's shares by column: which columns, and from which table."""

import logging
from collections.abc import Sequence

from pyspark.sql import DataFrame

from lda_spark.corpus.documents import RESERVED, select_documents
from lda_spark.engines.spark.session import spark_session
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.engines.spark.trends import sum_by
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, matching
from lda_spark.model.model import Model
from lda_spark.report.trends import Trend
from lda_spark.runs.outputs import read_table
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.finished import Finished
from lda_spark.store.model_folder import DOC_TOPICS

log = logging.getLogger(__name__)


def topic_trends(
    model: Model,
    folder: Finished | None,
    documents: DataFrame | None,
    columns: ColumnSettings,
    by: Sequence[str],
    master: str | None,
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
        with spark_session(master) as spark:
            return _sum_each(read_table(spark, folder, DOC_TOPICS), names, model, bool(by))
    if documents is not None:
        return _sum_each_anew(documents, columns, names, model, bool(by))
    if by:
        has = f"only {listed(saved)}" if saved else "no saved doc_topics with kept columns"
        raise UserError(
            f"--by: the model has no column {missing[0]!r}: it has {has}. Add --input to take the "
            "column from there, or train with --keep-columns."
        )
    log.warning("Shares by %s need a saved model's doc_topics, or the documents.", listed(names))
    return []


def _sum_each_anew(
    documents: DataFrame,
    columns: ColumnSettings,
    names: Sequence[str],
    model: Model,
    is_asked_for: bool,
) -> list[Trend]:
    if not is_asked_for:
        names = [name for name in names if matching(name, documents.columns)]
    try:
        selected = select_documents(documents, columns.replace(keep_columns=names))
    except UserError as error:
        raise UserError(str(error).replace("--keep-columns", "--by")) from None
    scored = score_documents(selected, model, DocTopicsSettings()).persist()
    try:
        with explain_read_errors():
            return _sum_each(scored, names, model, is_asked_for)
    finally:
        scored.unpersist()


def _sum_each(
    doc_topics: DataFrame, names: Sequence[str], model: Model, is_asked_for: bool
) -> list[Trend]:
    kept = [column for column in doc_topics.columns if column not in RESERVED]
    trends = []
    for column in dict.fromkeys(column for name in names for column in matching(name, kept)):
        if trend := sum_by(doc_topics, column, len(model.topics), is_asked_for=is_asked_for):
            trends.append(trend)
        elif not is_asked_for:
            log.info("No shares by %r, whose values don't form groups. --by shows it.", column)
    return trends
