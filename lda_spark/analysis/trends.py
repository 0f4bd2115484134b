"""Topic shares along a column. The driver gets only steps x topics numbers."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.analysis.steps import Steps, choose_steps
from lda_spark.analysis.values import Values, can_group
from lda_spark.analysis.weights import scored_rows, weights_column, weights_of
from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.protocols.batches import Batches

# Tokens are summed as integers, so that the partitioning can't change the result.
_PARTS_PER_TOKEN = 2**16


@dataclass(frozen=True)
class Trend:
    column: str
    step: str
    """Such as "month" or "5 years". Empty for groups."""

    labels: list[str]
    positions: list[str | float] | None
    """Each step's place on an axis, as a number or an ISO date. Groups have none."""

    documents: list[int]
    shares: Array
    """[topics, steps]: each topic's share of a step's tokens."""

    left_out: int
    """Documents whose value has no place on the axis."""

    is_partial: bool
    """Whether only each document's largest weights were known."""


def sum_by(
    doc_topics: Batches[pa.RecordBatch],
    schema: pa.Schema,
    column: str,
    topics: int,
    *,
    is_asked_for: bool,
) -> Trend | None:
    """Unless it is asked for, a column that would tell nothing, or show free text, gives None."""
    kind = schema.field(column).type
    if not can_group(kind):
        if is_asked_for:
            raise UserError(f"--by needs dates, numbers or labels, and {column!r} is {kind}.")
        return None
    scored = doc_topics.map(scored_rows)
    steps = choose_steps(scored.map(partial(_column, column)), is_asked_for=is_asked_for)
    if steps is None:
        return None
    zero = np.zeros((len(steps.labels) + 1, topics + 1), np.int64)
    sums = scored.map(partial(_sums, column, steps, topics)).reduce(np.add, zero)
    filled = np.flatnonzero(sums[:-1, 0]).tolist()
    if not filled:
        return None
    parts = sums[filled, 1:].T
    return Trend(
        column,
        steps.name,
        [steps.labels[step] for step in filled],
        [steps.positions[step] for step in filled] if steps.positions and filled[1:] else None,
        sums[filled, 0].tolist(),
        parts / parts.sum(axis=0),
        int(sums[-1, 0]),
        weights_column(schema) != "weights",
    )


def _column(name: str, rows: pa.RecordBatch) -> pa.Array:
    return rows[name]


def _sums(column: str, steps: Steps, topics: int, rows: pa.RecordBatch) -> Array:
    parts = weights_of(rows, topics) * (rows["tokens"].to_numpy()[:, None] * _PARTS_PER_TOKEN)
    sums = np.zeros((len(steps.labels) + 1, topics + 1), np.int64)
    counted = np.column_stack([np.ones(len(rows)), parts]).astype(np.int64)
    np.add.at(sums, steps.of_rows(Values.of(rows[column])), counted)
    return sums
