"""Showing names and changes where people look: in the `topics` table and the run's summary."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from lda_spark.errors import some_of
from lda_spark.model.model import Model
from lda_spark.updating.changes import CHANGES_SCHEMA

_FLAGS = ("drifted", "new")
_TOPICS_LISTED = 10


def with_names_and_changes(model: Model) -> tuple[Model, list[str]]:
    """The model with `name` and the flags of its changes in `topics`, and warnings of them."""
    changes = _changes(model)
    statuses = {row["topic"]: row["status"] for row in changes}
    topics = model.tables["topics"]
    flags = [
        [flag for flag in own if flag not in _FLAGS]
        + [flag for flag in _FLAGS if statuses.get(topic) == flag]
        for topic, own in enumerate(topics["flags"].to_pylist())
    ]
    place = topics.column_names.index("flags")
    topics = topics.set_column(place, "flags", pa.array(flags, pa.list_(pa.string())))
    topics = topics.select([name for name in topics.column_names if name != "name"])
    if model.names:
        names = pa.array(map(model.names.get, range(len(topics))), pa.string())
        topics = topics.add_column(1, "name", names)
    return replace(model, tables={**model.tables, "topics": topics}), list(_warnings(changes))


def change_warnings(model: Model) -> list[str]:
    """For the gate, which also tells of topics that were asked for."""
    changes = _changes(model)
    new = [str(row["topic"]) for row in changes if row["status"] == "new"]
    return [*_warnings(changes), *[_listing("New topics", new)] * bool(new)]


def _changes(model: Model) -> Any:
    return model.tables.get("topic_changes", CHANGES_SCHEMA.empty_table()).to_pylist()


def _warnings(changes: list[dict[str, Any]]) -> Iterator[str]:
    drifted = [row for row in changes if row["drifted"]]
    gone = [row for row in changes if row["status"] == "gone"]
    moved = [row for row in changes if row["parent_topic"] not in (None, row["topic"])]
    moved = [row for row in moved if row["status"] not in ("merged", "split")]
    groups = (
        ("Topics that have drifted since they were trained or named", "topic", drifted),
        ("Topics of the old model that are gone", "parent_topic", gone),
        ("Topics that had to take a lower id", "topic", [r for r in moved if r not in gone]),
    )
    for heading, column, rows in groups:
        if rows:
            rows.sort(key=lambda row: row["name"] is None)
            labels = [f"{r[column]} ({r['name']})" if r["name"] else str(r[column]) for r in rows]
            yield _listing(heading, labels)


def _listing(heading: str, labels: list[str]) -> str:
    return f"{heading}: {some_of(labels, _TOPICS_LISTED)}. See topic_changes."
