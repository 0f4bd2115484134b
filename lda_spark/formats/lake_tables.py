"""Folders whose files aren't their rows, since a log says which files count."""

import json
from collections.abc import Callable
from contextlib import suppress

from lda_spark.errors import UserError
from lda_spark.formats.text_files import naming_faults
from lda_spark.store.locations import Location

DELTA, SINK = "delta", "sink"
_SINK_LOG = "_spark_metadata"
_MARKERS = {"_delta_log": DELTA, ".hoodie": "hudi", _SINK_LOG: SINK}


def table_kind(folder: Location, has: Callable[[str], bool]) -> str | None:
    """What has its root here. `has` tells whether the folder holds a name."""
    for marker, kind in _MARKERS.items():
        if has(marker):
            return kind
    inside = (folder / "metadata").entries() if has("metadata") else []
    return "iceberg" if any(".metadata.json" in entry.name for entry in inside) else None


def probe_table_kind(folder: Location) -> str | None:
    """Without listing the folder. One above the input may be closed to this user."""
    with suppress(OSError):
        return table_kind(folder, lambda name: (folder / name).exists())
    return None


def needs_connector(root: Location, kind: str) -> UserError:
    return UserError(
        f"{root} is {'an Iceberg' if kind == 'iceberg' else 'a Hudi'} table, whose files hold "
        "deleted and overwritten rows too. On a Spark that has its connector, give its name with "
        f"--format table, or that path with --format {kind}. Choose rows with --where."
    )


def committed_names(sink: Location) -> set[str]:
    """The names of the files that a streaming query has committed to this folder."""
    log = sink / _SINK_LOG
    names = (entry.name for entry in log.entries())
    batches = {int(name.partition(".")[0]): name for name in names if name[0].isdigit()}
    start = max((number for number, name in batches.items() if ".compact" in name), default=0)
    committed: set[str] = set()
    for file in (log / name for number, name in batches.items() if number >= start):
        with naming_faults(file):
            lines = file.read().splitlines()[1:]
        try:
            committed.update(json.loads(line)["path"].rpartition("/")[2] for line in lines)
        except ValueError, KeyError, TypeError:
            raise UserError(f"{file}, a streaming query's log, is damaged.") from None
    return committed
