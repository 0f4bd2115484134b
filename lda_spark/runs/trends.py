"""Shares by column: which columns, and from which table."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lda_spark.analysis.steps import MOST_GROUPS
from lda_spark.analysis.trends import Trend, sum_by
from lda_spark.arrays.layout import Array
from lda_spark.corpus.documents import RESERVED
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, matching
from lda_spark.protocols.engine import Rows
from lda_spark.runs.job import Job
from lda_spark.runs.scores import fresh_scores, saved_scores
from lda_spark.settings.analysis import ClusterSettings, ScoresSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.finished import Finished
lazy from lda_spark.model.model import Model

log = logging.getLogger(__name__)


def topic_trends(job: Job, model: Model, folder: Finished | None, by: Sequence[str]) -> list[Trend]:
    """The report's: from saved scores if they have the columns, and else by scoring the input."""
    trained, cluster = model.manifest.settings, ClusterSettings.pick(job.settings).cluster
    is_named = bool(ScoresSettings.pick(job.settings).scores)
    if not (by or is_named or trained.get("keep_columns")):
        return []
    saved = saved_scores(job, model.model_id, folder)
    kept = kept_columns(saved) if saved else trained.get("keep_columns", [])
    # A kept text column is the documents themselves, which the page shows only when asked.
    names = by or [name for name in kept if not matching(name, trained.get("text_column", []))]
    clusters = [cluster] if cluster else []
    if saved and (
        is_named or job.given is None or all(_found(n, saved) for n in [*names, *clusters])
    ):
        trends = _sum_each(saved, names, model.topics.shares, cluster, bool(by))
        if model.manifest.is_update and not is_named:
            return [replace(trend, covers="documents of this update alone") for trend in trends]
        return trends
    if job.given is not None:
        if not by:
            present = job.rows(ColumnSettings.pick(job.settings)).schema.names
            names = [name for name in names if matching(name, present)]
        with fresh_scores(job, model, [*names, *clusters]) as scored:
            return _sum_each(scored, names, model.topics.shares, cluster, bool(by))
    if by:
        raise UserError("--by needs a saved model's doc_topics, or --input, or --scores.")
    log.warning("Shares by %s need a saved model's doc_topics, or the documents.", listed(names))
    return []


def trend_of(
    doc_topics: Rows,
    name: str,
    usual: Array,
    cluster: str | None,
    is_asked_for: bool = True,
    most_groups: int = MOST_GROUPS,
) -> Trend | None:
    """`name` and `cluster` are as the user spelled them."""
    column = _column(name, doc_topics, "--by")
    cluster = cluster and _column(cluster, doc_topics, "--cluster")
    return sum_by(
        doc_topics,
        column,
        usual,
        is_asked_for=is_asked_for,
        cluster=cluster or None,
        most_groups=most_groups,
    )


def kept_columns(doc_topics: Rows) -> list[str]:
    return [column for column in doc_topics.schema.names if column not in RESERVED]


def _found(name: str, doc_topics: Rows) -> list[str]:
    return matching(name, [*kept_columns(doc_topics), "id"])


def _column(name: str, doc_topics: Rows, flag: str) -> str:
    found, kept = _found(name, doc_topics), kept_columns(doc_topics)
    if len(found) > 1:
        raise UserError(f"{flag}: {name!r} could be any of the columns {listed(found)}.")
    if not found:
        raise UserError(
            f"{flag}: doc_topics has no column {name!r}: it has "
            f"{f'only {listed(kept)}' if kept else 'no kept columns'}. Add --input to take the "
            "column from there, or train or infer with --keep-columns."
        )
    return found[0]


def _sum_each(
    doc_topics: Rows, names: Sequence[str], usual: Array, cluster: str | None, is_asked_for: bool
) -> list[Trend]:
    trends = []
    for column in dict.fromkeys(_column(name, doc_topics, "--by") for name in names):
        if trend := trend_of(doc_topics, column, usual, cluster, is_asked_for):
            trends.append(trend)
        elif not is_asked_for:
            log.info("No shares by %r, whose values don't form groups. --by shows it.", column)
    return trends
