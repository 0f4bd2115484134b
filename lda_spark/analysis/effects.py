"""A trend as the result of `effects`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from lda_spark.analysis.significance import CONFIDENCE, q_values
from lda_spark.analysis.trends import Trend

_SHOWN_WORDS = 5


def describe_effects(
    trend: Trend, top_words: Sequence[Sequence[str]], names: Mapping[int, str]
) -> dict[str, Any]:
    labels = trend.steps.labels
    figures = {
        "share": trend.overall,
        "p_value": trend.p_values,
        "q_value": q_values(trend.p_values),
        "effect": trend.shares.max(axis=1) - trend.shares.min(axis=1),
    }
    if slopes := trend.slopes:
        figures |= {
            "slope": slopes.values,
            "slope_lower": slopes.lower,
            "slope_upper": slopes.upper,
            "slope_p_value": slopes.p_values,
            "slope_q_value": q_values(slopes.p_values),
        }
    topics = [
        {
            "topic": topic,
            "name": names.get(topic),
            "top_words": list(top_words[topic][:_SHOWN_WORDS]),
            **{name: float(values[topic]) for name, values in figures.items()},
            "peak": None if peak is None else labels[peak],
            "levels": _levels(trend, topic),
        }
        for topic, peak in enumerate(trend.peaks())
    ]
    return {
        "by": trend.column,
        "step": trend.steps.name or None,
        "cluster": trend.cluster,
        "documents": sum(trend.documents),
        "units": trend.units,
        "left_out": trend.left_out,
        "confidence": CONFIDENCE,
        "topics": topics,
    }


def effects_table(effects: Mapping[str, Any]) -> pa.Table:
    """A row for each topic and level. The topic's own `share` gives way to the level's."""
    rows = [
        {name: value for name, value in topic.items() if name not in ("levels", "share")} | level
        for topic in effects["topics"]
        for level in topic["levels"]
    ]
    table = pa.Table.from_pylist(rows)
    types = {"topic": pa.int32(), "name": pa.string(), "peak": pa.string()}
    types["top_words"] = pa.list_(pa.string())
    return table.cast(pa.schema({f.name: types.get(f.name, f.type) for f in table.schema}))


def _levels(trend: Trend, topic: int) -> list[dict[str, Any]]:
    bounds = (values[topic].tolist() for values in (trend.shares, trend.lower, trend.upper))
    return [
        dict(zip(("level", "documents", "share", "lower", "upper"), row, strict=True))
        for row in zip(trend.steps.labels, trend.documents, *bounds, strict=True)
    ]
