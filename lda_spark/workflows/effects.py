"""Comparing topics' shares between groups, or over time."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from lda_spark.analysis.effects import describe_effects, effects_table
from lda_spark.analysis.trends import Trend
from lda_spark.errors import UserError
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.outline import Outline
from lda_spark.runs.scores import NO_SCORES, fresh_scores, saved_scores
from lda_spark.runs.trends import trend_of
from lda_spark.settings.analysis import ClusterSettings, EffectsSettings, ScoresSettings
from lda_spark.settings.groups import EFFECTS
from lda_spark.settings.keywords import takes
from lda_spark.store.tables import parquet_bytes

_MOST_LEVELS = 500
_FEW_UNITS = 20

log = logging.getLogger(__name__)


@takes(*EFFECTS)
def effects(model: ModelOrPath, documents: Any = None, **settings: Any) -> dict[str, Any]:
    """Each topic's share by the column `by`, with intervals and tests, as the command's JSON.

    It is of the documents, if any are given, and else of `scores` or the model's doc_topics.
    """
    wanted, cluster = EffectsSettings.pick(settings), ClusterSettings.pick(settings).cluster
    if documents is not None and ScoresSettings.pick(settings).scores:
        raise UserError("Give either --input or --scores, not both.")
    with Job(settings, documents) as job, ExitStack() as stack:
        outline = Outline.of(job, model)
        if documents is not None:
            keep = [wanted.by, cluster] if cluster else [wanted.by]
            scores = stack.enter_context(fresh_scores(job, outline.model, keep))
        elif saved := saved_scores(job, outline.model_id, outline.folder):
            scores = saved
        else:
            raise UserError(NO_SCORES)
        file = job.output_file(wanted.output, wanted.overwrite) if wanted.output else None
        usual = outline.table["share"].to_numpy()
        trend = trend_of(scores, wanted.by, usual, cluster, most_groups=_MOST_LEVELS)
        if trend is None or len(trend.documents) < 2:
            raise UserError(
                f"--by: the scored documents have fewer than two values of {wanted.by!r}, so there "
                "is nothing to compare."
            )
        for caveat in _caveats(trend):
            log.warning(caveat)
        result = describe_effects(trend, outline.table["top_words"].to_pylist(), outline.names)
        if file:
            file.write(parquet_bytes(effects_table(result)))
        return {"model_id": outline.model_id} | result


def _caveats(trend: Trend) -> Iterator[str]:
    kind = "clusters" if trend.cluster else "documents"
    if trend.units < _FEW_UNITS:
        yield f"There are only {trend.units} {kind}, so the tests and intervals are rough."
    if trend.units == len(trend.documents) and (trend.p_values == 1).all():
        yield f"No level has two {kind}, so no difference can be told from chance."
    if trend.left_out:
        yield f"{trend.left_out:,} documents have no usable {trend.column!r}, and are left out."
    if trend.is_partial:
        yield "Only each document's top topics were saved, so small topics count too little."
