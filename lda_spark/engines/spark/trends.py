"""Summing doc_topics along a kept column. The driver gets only steps x topics numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, BinaryType

from lda_spark.errors import UserError
from lda_spark.formats.columns import quoted
from lda_spark.report.trends import MOST_GROUPS, Trend, period_for, range_label, width_for

_LEAST_PARSED = 0.9
_LONGEST_LABEL = 60
_YEARS = range(1000, 3000)
_PERIOD_LABELS = {
    "hour": "yyyy-MM-dd HH:00",
    "day": "yyyy-MM-dd",
    "week": "'Week of' yyyy-MM-dd",
    "month": "yyyy-MM",
    "quarter": "yyyy QQQ",
    "year": "yyyy",
}
# Tokens are summed as integers, so that the partitioning can't change the result.
_PARTS_PER_TOKEN = 2**16
# Dates and numbers are read from their text, since a CSV file's columns have no other type.
_NUMBER = "if(abs(try_cast(value as double)) < 1e300, try_cast(value as double), null)"
_DASHED = "regexp_replace(value, '^([12][0-9]{3})/?([01][0-9])/?([0-3][0-9])( |$)', '$1-$2-$3$4')"
# The years 1 and 9999 stand for "unknown", and would squeeze all real dates into one step.
_TIME = f"try_cast(regexp_extract({_DASHED}, '^[12][0-9]{{3}}-[0-9].*', 0) as timestamp)"


@dataclass(frozen=True)
class _Steps:
    key: Column
    """A document's step, or null. Keys sort as the steps do."""

    label: Callable[[Any], str]
    position: Callable[[Any], str | float] | None = None
    name: str = ""


def sum_by(doc_topics: DataFrame, column: str, topics: int, *, is_asked_for: bool) -> Trend | None:
    """Unless it is asked for, a column that would tell nothing, or show free text, gives None."""
    kind = doc_topics.schema[column].dataType
    if not isinstance(kind, AtomicType) or isinstance(kind, BinaryType):
        if is_asked_for:
            raise UserError(
                f"--by needs dates, numbers or labels, and {column!r} is {kind.typeName()}."
            )
        return None
    text = F.trim(F.col(quoted(column)).cast("string"))
    weights = "weights" if "weights" in doc_topics.columns else "top_topics"
    rows = doc_topics.where("tokens > 0").select(
        F.when(text != "", text).alias("value"), "tokens", weights
    )
    values = rows.where("value is not null").groupBy("value").agg(F.count("*").alias("documents"))
    profile = _profile(values)
    steps = _times(profile) or _numbers(profile)
    if steps is None and (is_asked_for or _are_labels(profile)):
        steps = _groups(values, profile)
    return _summed(rows, column, steps, topics) if steps else None


def _profile(values: DataFrame) -> Row:
    parsed = values.selectExpr("*", f"{_NUMBER} as number", f"{_TIME} as moment")
    return parsed.selectExpr(
        "count(*) as different",
        "coalesce(sum(documents), 0) as documents",
        "max(length(value)) as longest",
        "sum(if(number is null, 0, documents)) as numbers",
        "min(number) as low",
        "max(number) as high",
        "every(number = rint(number)) as is_whole",
        "sum(if(moment is null, 0, documents)) as times",
        "double(max(moment)) - double(min(moment)) as seconds",
        "year(max(moment)) - year(min(moment)) as years",
        "bool_or(moment != date_trunc('day', moment)) as has_hours",
    ).collect()[0]


def _times(profile: Row) -> _Steps | None:
    if not profile.seconds or profile.times < _LEAST_PARSED * profile.documents:
        return None
    period = period_for(profile.seconds, profile.has_hours)
    if period is None:
        return _ranges(F.year(F.expr(_TIME)), profile.years, True, "year")
    start = F.date_trunc(period, F.expr(_TIME))
    forms = (F.date_format(start, form) for form in ("yyyy-MM-dd HH:00", _PERIOD_LABELS[period]))
    key = F.when(start.isNotNull(), F.struct(*forms))
    return _Steps(key, lambda key: key[1], lambda key: key[0], period)


def _numbers(profile: Row) -> _Steps | None:
    """A few numbers are labels, unless they are years."""
    if profile.low == profile.high or profile.numbers < _LEAST_PARSED * profile.documents:
        return None
    are_years = profile.is_whole and int(profile.low) in _YEARS and int(profile.high) in _YEARS
    if profile.different <= MOST_GROUPS and not are_years:
        return None
    span = profile.high - profile.low
    return _ranges(F.expr(_NUMBER), span, profile.is_whole, "year" if are_years else "")


def _ranges(number: Column, span: float, is_whole: bool, unit: str) -> _Steps:
    width = width_for(span, is_whole)
    name = f"{width:g} {unit}s" if unit else f"step of {width:g}"
    return _Steps(
        # In binary, 0.3 / 0.1 falls just short of 3.
        F.floor(number / width + 1e-9),
        lambda key: range_label(key * width, width, is_whole),
        lambda key: key * width + (width - is_whole) / 2,
        unit if unit and width == 1 else name,
    )


def _are_labels(profile: Row) -> bool:
    most = min(MOST_GROUPS, profile.documents // 2)
    return bool(2 <= profile.different <= most and profile.longest <= _LONGEST_LABEL)


def _groups(values: DataFrame, profile: Row) -> _Steps:
    largest = values.orderBy(F.desc("documents"), "value").limit(MOST_GROUPS)
    ordered = largest.selectExpr("value", f"{_NUMBER} as number").orderBy("number", "value")
    names = [row.value for row in ordered.collect()]
    listed = F.array(*map(F.lit, names)).cast("array<string>")
    # Spark 3.5's F.array_position can't look for a column's value.
    place = F.call_function("array_position", listed, F.col("value"))
    key = F.when(place > 0, place - 1).when(place == 0, len(names)).otherwise(len(names) + 1)
    labels = [name[:_LONGEST_LABEL] + "…" * (len(name) > _LONGEST_LABEL) for name in names]
    labels += [f"({profile.different - len(names):,} more)", "(no value)"]
    return _Steps(key, labels.__getitem__)


def _summed(rows: DataFrame, column: str, steps: _Steps, topics: int) -> Trend | None:
    is_dense = "weights" in rows.columns
    topic, weight = ("pos", "col") if is_dense else ("col.topic", "col.weight")
    stepped = rows.withColumn("step", steps.key)
    cells = stepped.select("step", "tokens", F.posexplode("weights" if is_dense else "top_topics"))
    sums = cells.groupBy("step", F.col(topic).alias("topic")).agg(
        F.expr(f"sum(bigint(double({weight}) * tokens * {_PARTS_PER_TOKEN}))").alias("parts"),
        F.expr("count_if(pos = 0)").alias("documents"),
    )
    found = sums.groupBy("step").agg(
        F.sum("documents").alias("documents"),
        F.collect_list("topic").alias("topics"),
        F.collect_list("parts").alias("parts"),
    )
    collected = found.collect()
    placed = sorted((row for row in collected if row.step is not None), key=lambda row: row.step)
    if not placed:
        return None
    parts = np.zeros((topics, len(placed)))
    for index, row in enumerate(placed):
        parts[row.topics, index] = row.parts
    return Trend(
        column,
        steps.name,
        [steps.label(row.step) for row in placed],
        [steps.position(row.step) for row in placed] if steps.position and placed[1:] else None,
        [row.documents for row in placed],
        parts / parts.sum(axis=0),
        sum(row.documents for row in collected if row.step is None),
        not is_dense,
    )
