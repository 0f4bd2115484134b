"""Topic shares along a column, and how its values are cut into a bounded number of steps."""

import math
from dataclasses import dataclass
from itertools import count

from lda_spark.arrays.layout import Array

MOST_STEPS = 100
MOST_GROUPS = 50

_DAY = 86_400
_PERIOD_SECONDS = {
    "hour": 3_600,
    "day": _DAY,
    "week": 7 * _DAY,
    "month": 30 * _DAY,
    "quarter": 91 * _DAY,
    "year": 365 * _DAY,
}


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


def period_for(seconds: float, has_hours: bool) -> str | None:
    """The finest period that cuts this span into few enough steps, if even years do."""
    periods = list(_PERIOD_SECONDS)[0 if has_hours else 1 :]
    return next((name for name in periods if seconds / _PERIOD_SECONDS[name] < MOST_STEPS), None)


def width_for(span: float, is_whole: bool) -> float:
    """The least round width (1, 2 or 5 times a power of ten) that gives few enough steps."""
    first = math.floor(math.log10(span / MOST_STEPS))
    powers = count(max(first, 0) if is_whole else first)
    widths = (digit * 10.0**power for power in powers for digit in (1, 2, 5))
    return next(width for width in widths if span / width < MOST_STEPS)


def range_label(start: float, width: float, is_whole: bool) -> str:
    end = start + width - is_whole
    return f"{start:.15g}" if end == start else f"{start:.15g} – {end:.15g}"
