"""Topic shares along a column. The driver gets only steps x topics numbers."""

from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import numpy as np
import pyarrow as pa

from lda_spark.analysis.cells import cluster_cells, document_cells, scatter_clusters
from lda_spark.analysis.moments import Grid, moments_of
from lda_spark.analysis.significance import (
    CONFIDENCE,
    Slopes,
    difference_p_values,
    q_values,
    share_intervals,
    slopes_of,
)
from lda_spark.analysis.steps import MOST_GROUPS, Steps, choose_steps
from lda_spark.analysis.values import can_group
from lda_spark.analysis.weights import only, scored_rows, weights_column
from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Rows


@dataclass(frozen=True)
class Trend:
    column: str
    cluster: str | None
    steps: Steps
    """Those that have documents."""

    documents: list[int]
    left_out: int
    """Documents whose value has no place on the axis."""

    units: int
    """Clusters, or documents."""

    is_partial: bool
    """Whether only each document's largest weights were known."""

    overall: Array
    """[topics]: each one's share of all the steps' tokens."""

    shares: Array
    """[topics, steps]: each topic's share of a step's tokens."""

    lower: Array
    upper: Array
    p_values: Array
    """[topics]: of the hypothesis that no step differs."""

    slopes: Slopes | None
    covers: str = "documents"
    """What to call them."""

    def differs(self) -> Array:
        """[topics]: whether the steps surely differ."""
        return q_values(self.p_values) < 1 - CONFIDENCE

    def peaks(self) -> list[int | None]:
        """For each topic that does differ, the highest step that is surely above its average."""
        is_above = (self.lower > self.overall[:, None]) & (np.array(self.documents) > 1)
        holds = self.differs() & is_above.any(axis=1)
        highest = np.where(is_above, self.shares, 0).argmax(axis=1).tolist()
        return [step if held else None for step, held in zip(highest, holds, strict=True)]

    def directions(self) -> list[int]:
        """For each topic, 1 if it surely rises, -1 if it surely falls, and else 0."""
        if self.slopes is None:
            return [0] * len(self.overall)
        holds = q_values(self.slopes.p_values) < 1 - CONFIDENCE
        return [int(sign) for sign in np.sign(self.slopes.values) * holds]


def sum_by(
    doc_topics: Rows,
    column: str,
    usual: Array,
    *,
    is_asked_for: bool,
    cluster: str | None = None,
    most_groups: int = MOST_GROUPS,
) -> Trend | None:
    """Unless it is asked for, a column that would tell nothing, or show free text, gives None.

    `usual` has the topics' shares in the model.
    """
    if not is_asked_for and not can_group(doc_topics.schema.field(column).type):
        return None
    for flag, name in (("--by", column), ("--cluster", cluster)):
        if name is not None and not can_group(kind := doc_topics.schema.field(name).type):
            raise UserError(f"{flag} needs dates, numbers or labels, and {name!r} is {kind}.")
    values = only(doc_topics, column, "tokens").map(partial(_scored_values, column))
    steps = choose_steps(values, most_groups, is_asked_for=is_asked_for)
    if steps is None:
        return None
    weights = weights_column(doc_topics.schema)
    rows = only(doc_topics, column, "tokens", weights, cluster or column)
    cells = rows.map(partial(document_cells, column, cluster, steps, len(usual)))
    if cluster is None:
        tokens = only(doc_topics, "tokens").map(partial(_scored_values, "tokens"))
        sums = moments_of(cells, Grid(len(steps.labels), _most(tokens), usual, is_clustered=False))
    else:
        with cells.exchange(scatter_clusters).map_partitions(cluster_cells).cached() as merged:
            largest = _most(merged.map(attrgetter("tokens")))
            sums = moments_of(merged, Grid(len(steps.labels), largest, usual, is_clustered=True))
    if sums is None:
        return None
    if cluster is not None and sums.units == 1:
        raise UserError(f"--cluster: {cluster!r} has one value, so there is nothing to compare.")
    steps, (lower, upper) = steps.only(sums.filled), share_intervals(sums)
    return Trend(
        column=column,
        cluster=cluster,
        steps=steps,
        documents=sums.documents,
        left_out=sums.left_out,
        units=sums.units,
        is_partial=weights != "weights",
        overall=sums.overall,
        shares=sums.shares.T,
        lower=lower.T,
        upper=upper.T,
        p_values=difference_p_values(sums),
        slopes=slopes_of(sums, np.array(steps.numbers)) if steps.numbers else None,
    )


def _scored_values(column: str, rows: pa.RecordBatch) -> pa.Array:
    return scored_rows(rows)[column]


def _most(tokens: Batches[pa.Array]) -> int:
    return int(tokens.map(np.asarray).map(partial(np.max, initial=1)).reduce(max, 1))
