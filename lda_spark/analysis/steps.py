"""Cutting a column's values into a bounded number of steps: periods, ranges or groups."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.analysis.profile import Extent, Profile, commonest_labels
from lda_spark.analysis.values import Values
from lda_spark.arrays.layout import Array
from lda_spark.protocols.batches import Batches

MOST_STEPS = 100
MOST_GROUPS = 50

_LEAST_PARSED = 0.9
_LONGEST_LABEL = 60
_YEARS = range(1000, 3000)
_DAY = 86_400
_YEAR = timedelta(days=365.25)


@dataclass(frozen=True)
class _Period:
    name: str
    seconds: int
    """Roughly."""

    label: str
    unit: str
    length: int = 1
    lead: int = 0
    """How many units before 1970 a period began."""

    def numbers(self, seconds: Array) -> Array:
        moments = np.nan_to_num(seconds).astype(np.int64).astype("datetime64[s]")
        units = moments.astype(f"datetime64[{self.unit}]").astype(np.int64)
        return np.where(np.isnan(seconds), np.nan, (units + self.lead) // self.length)

    def start(self, number: int) -> datetime:
        units = np.array(number * self.length - self.lead, f"datetime64[{self.unit}]")
        start: datetime = units.astype("datetime64[s]").item()
        return start


_PERIODS = (
    _Period("hour", 3_600, "%Y-%m-%d %H:00", "h"),
    _Period("day", _DAY, "%Y-%m-%d", "D"),
    _Period("week", 7 * _DAY, "Week of %Y-%m-%d", "D", 7, 3),
    _Period("month", 30 * _DAY, "%Y-%m", "M"),
    _Period("quarter", 91 * _DAY, "%Y Q{}", "M", 3),
    _Period("year", 365 * _DAY, "%Y", "Y"),
)


@dataclass(frozen=True)
class Steps:
    labels: list[str]
    place: Callable[[Values], Array]
    """Each value's step, or NaN."""

    numbers: list[float] | None = None
    """What a slope is taken over: each step's place, which for times is in years. May be NaN."""

    positions: list[str | float] | None = None
    """Each step's place on an axis, as a number or an ISO date. Groups have none."""

    name: str = ""
    """Such as "month" or "5 years". Empty for groups."""

    def of_rows(self, values: Values) -> Array:
        """A row whose value has no step gets the number after the last."""
        places = np.nan_to_num(self.place(values), nan=len(self.labels)).astype(np.int32)
        return places[values.of_rows]

    def only(self, chosen: list[int]) -> Steps:
        """For showing them: `place` still counts all. A single step has no axis."""
        positions = self.positions if chosen[1:] else None
        return replace(
            self,
            labels=[self.labels[step] for step in chosen],
            numbers=self.numbers and [self.numbers[step] for step in chosen],
            positions=positions and [positions[step] for step in chosen],
        )


def choose_steps(
    columns: Batches[pa.Array], most_groups: int, *, is_asked_for: bool
) -> Steps | None:
    """Unless it is asked for, a column that would tell nothing, or show free text, gives None."""
    profile = columns.map(Profile.of).reduce(Profile.__add__, Profile())
    steps = _times(profile) or _numbers(profile)
    if steps is None and (is_asked_for or _are_labels(profile)):
        are_numbers = _fills(profile.numbers, profile)
        steps = _groups(*commonest_labels(columns, profile, most_groups), are_numbers)
    return steps


def _fills(extent: Extent, profile: Profile) -> bool:
    return extent.span > 0 and extent.rows >= _LEAST_PARSED * profile.rows


def _times(profile: Profile) -> Steps | None:
    extent = profile.seconds
    if not _fills(extent, profile):
        return None
    periods = _PERIODS[1:] if extent.is_whole else _PERIODS
    period = next((each for each in periods if extent.span / each.seconds < MOST_STEPS), None)
    ends = np.array([extent.low, extent.high])
    if period is None:
        return _ranges(_years, Extent(0, *_PERIODS[-1].numbers(ends) + 1970), "year")
    first, last = map(int, period.numbers(ends))
    starts = list(map(period.start, range(first, last + 1)))
    return Steps(
        [start.strftime(period.label).format((start.month + 2) // 3) for start in starts],
        partial(_period_places, period, first),
        [(start - starts[0]) / _YEAR for start in starts],
        [start.strftime("%Y-%m-%d %H:00") for start in starts],
        period.name,
    )


def _period_places(period: _Period, first: int, values: Values) -> Array:
    return period.numbers(values.seconds) - first


def _years(values: Values) -> Array:
    return _PERIODS[-1].numbers(values.seconds) + 1970


def _plain_numbers(values: Values) -> Array:
    return values.numbers


def _numbers(profile: Profile) -> Steps | None:
    """A few numbers are labels, unless they are years."""
    extent = profile.numbers
    if not _fills(extent, profile):
        return None
    are_years = extent.is_whole and int(extent.low) in _YEARS and int(extent.high) in _YEARS
    if profile.labels is not None and len(profile.labels) <= MOST_GROUPS and not are_years:
        return None
    return _ranges(_plain_numbers, extent, "year" if are_years else "")


def _ranges(number: Callable[[Values], Array], extent: Extent, unit: str) -> Steps:
    width = _round_width(extent)
    first, last = _range_numbers(np.array([extent.low, extent.high]), width).tolist()
    starts = [(first + step) * width for step in range(int(last - first) + 1)]
    length = width - extent.is_whole
    middles = [start + length / 2 for start in starts]
    name = f"{width:g} {unit}s" if unit else f"step of {width:g}"
    return Steps(
        [
            f"{start:.15g} – {start + length:.15g}" if length else f"{start:.15g}"
            for start in starts
        ],
        partial(_range_places, number, width, first),
        middles,
        list(middles),
        unit if unit and width == 1 else name,
    )


def _round_width(extent: Extent) -> float:
    """The least of 1, 2 or 5 times a power of ten that gives few enough steps."""
    first = math.floor(math.log10(extent.span / MOST_STEPS))
    powers = count(max(first, 0) if extent.is_whole else first)
    widths = (digit * 10.0**power for power in powers for digit in (1, 2, 5))
    return next(width for width in widths if extent.span / width < MOST_STEPS)


def _range_numbers(numbers: Array, width: float) -> Array:
    # In binary, 0.3 / 0.1 falls just short of 3.
    return np.floor(numbers / width + 1e-9)


def _range_places(
    number: Callable[[Values], Array], width: float, first: float, values: Values
) -> Array:
    return _range_numbers(number(values), width) - first


def _are_labels(profile: Profile) -> bool:
    labels = profile.labels or {}
    most = min(MOST_GROUPS, profile.rows // 2)
    return 2 <= len(labels) <= most and max(map(len, labels)) <= _LONGEST_LABEL


def _groups(names: list[str], different: int, are_numbers: bool) -> Steps:
    names = sorted(names)
    values = Values(pa.array(names, pa.string()), np.arange(len(names)))
    names = [names[place] for place in np.argsort(values.numbers, kind="stable")]
    labels = [name[:_LONGEST_LABEL] + "…" * (len(name) > _LONGEST_LABEL) for name in names]
    labels += [f"({different - len(names):,} more)", "(no value)"]
    numbers = [*np.sort(values.numbers).tolist(), math.nan, math.nan] if are_numbers else None
    return Steps(labels, partial(_group_places, pa.array(names, pa.string())), numbers)


def _group_places(names: pa.Array, values: Values) -> Array:
    places = pc.index_in(values.labels, names).fill_null(len(names)).to_numpy()
    return np.where(values.is_present, places, len(names) + 1)
