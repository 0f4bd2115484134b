"""A streaming DataFrame, which `infer` alone takes, and only to return another."""

from collections.abc import Mapping
from typing import Any

from lda_spark.engines.choice import is_spark_frame
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings

_WATERMARK = "spark.watermarkDelayMs"
_BATCHES_ALONE = {
    "output": "Write the result with its writeStream.",
    "metrics_output": "Its query reports its own progress.",
}


def is_stream(documents: object) -> bool:
    return is_spark_frame(documents) and bool(documents.isStreaming)  # type: ignore[attr-defined]


def require_scoring_alone(settings: Mapping[str, Any]) -> None:
    for name, way_on in _BATCHES_ALONE.items():
        if settings.get(name):
            raise UserError(f"{name} can't be given for a streaming DataFrame. {way_on}")
    if settings.get("engine") == "embedded":
        raise UserError("A streaming DataFrame stays on Spark. Leave out engine='embedded'.")


def keeping_event_time(stream: Any, columns: ColumnSettings) -> ColumnSettings:
    """A watermark is a mark on its column, and lasts only as long as that does."""
    carried = {name.lower() for name in (columns.id_column or "id", *columns.keep_columns)}
    marked = (field.name for field in stream.schema if _WATERMARK in field.metadata)
    added = (name for name in marked if name.lower() not in carried)
    return columns.replace(keep_columns=(*columns.keep_columns, *added))
