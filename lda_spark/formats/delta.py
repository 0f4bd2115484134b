"""Delta Lake's log, read by `deltalake`. The files that it names are plain Parquet."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
lazy from deltalake import DeltaTable
lazy from deltalake.exceptions import DeltaError

from lda_spark.credentials import without_credentials
from lda_spark.errors import NeedsSparkError, UserError
from lda_spark.formats.globs import glob_pattern
from lda_spark.formats.listing import InputFile, TablePart
from lda_spark.formats.partitions import NULL_FOLDER
from lda_spark.store.locations import LocalLocation, Location

OPTIONS = ("versionasof", "timestampasof")
_HARMLESS_FEATURES = ("timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "columnMapping")
_FILES_AT_ONCE = 16
_ALL_FILES = ("*", "*.parquet")


@dataclass(frozen=True)
class Snapshot:
    root: Location
    version: int
    schema: pa.Schema
    files: list[InputFile]


def read_snapshot(part: TablePart, options: Mapping[str, str]) -> Snapshot:
    """The table's current files, or those of the version that the options name."""
    root, version = part.root, wanted_version(options)
    try:
        with _with_local_log(root, version) as local:
            table = DeltaTable(local.as_uri(), version if isinstance(version, int) else None)
            if isinstance(version, datetime):
                table.load_as_version(version)
            _refuse_features(table, root)
            schema = pa.schema(table.schema().to_arrow())
            actions = pa.table(table.get_add_actions(flatten=False))
    except (DeltaError, OSError, ValueError) as error:
        cause = without_credentials(re.sub(r"\x1b\[[\d;]*m|\s+", " ", str(error))).strip(" .")
        which = "" if version is None else f" as of {version}"
        raise UserError(f"The Delta table {root} can't be read{which}: {cause}.") from None
    keys = table.metadata().partition_columns
    wanted = partition_globs(part, keys)
    values = {key: actions["partition"].combine_chunks().field(key) for key in keys if len(actions)}
    texts = {key: column.cast(pa.string()).to_pylist() for key, column in values.items()}
    files = []
    paths, sizes = actions["path"].to_pylist(), actions["size_bytes"].to_pylist()
    for index, (path, size) in enumerate(zip(paths, sizes, strict=True)):
        if ":/" in path:
            raise _unsupported(root, "files outside its folder, as a shallow clone has")
        partitions = {key: texts[key][index] for key in keys}
        if all(is_chosen(key, partitions[key], glob) for key, glob in wanted.items()):
            folder = unquote(path).rpartition("/")[0] or root.name
            files.append(InputFile(root / unquote(path), size, folder, partitions, in_table=True))
    return Snapshot(root, table.version(), schema, files)


def version_note(root: Location | str, version: int) -> str:
    return f"Version {version} of the Delta table {root} was read."


def partition_globs(part: TablePart, keys: list[str]) -> dict[str, str]:
    """For each partition column that the path names, its folder's name or glob."""
    names = list(part.below)
    while names and names[-1] in _ALL_FILES:
        names.pop()
    pairs = list(zip(keys, names, strict=False))
    if len(names) > len(keys) or not all(_names_column(*pair) for pair in pairs):
        folders = f", or a partition's, such as {keys[0]}=…" if keys else ""
        raise UserError(
            f"{'/'.join(part.below)} is no partition of the Delta table {part.root}, whose files "
            f"hold deleted rows too. Give --input the table's own path{folders}."
        )
    return dict(pairs)


@contextmanager
def _with_local_log(root: Location, version: int | datetime | None) -> Iterator[Path]:
    """A remote log is fetched as the rows are, so that one set of credentials serves for both."""
    if isinstance(root, LocalLocation):
        yield root.path
        return
    log = root / "_delta_log"
    entries = {entry.name: entry for entry in log.entries() if entry.name[:20].isdecimal()}
    last = version if isinstance(version, int) else -1 if version else math.inf
    # A checkpoint in several parts may be unfinished, so it is no place to start.
    whole = (int(name[:20]) for name in entries if name[20:] == ".checkpoint.parquet")
    first = max((number for number in whole if number <= last), default=0)
    names = [name for name in entries if int(name[:20]) >= first]
    names += [f"_sidecars/{name}" for name in (log / "_sidecars").children()]
    with TemporaryDirectory() as folder, ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        (copy := Path(folder, log.name)).joinpath("_sidecars").mkdir(parents=True)
        for name, data in zip(
            names, pool.map(lambda name: (log / name).read(), names), strict=True
        ):
            (copy / name).write_bytes(data)
            if entry := entries.get(name):  # A version's time is that of its file.
                os.utime(copy / name, (entry.modified, entry.modified))
        yield Path(folder)


def _names_column(key: str, glob: str) -> bool:
    return glob == "*" or unquote(glob).lstrip("{").startswith(f"{key}=")


def is_chosen(key: str, value: str | None, glob: str) -> bool:
    """By the log's value, since a table needn't name its folders after them."""
    if value is None:
        return bool(glob_pattern(glob).fullmatch(f"{key}={NULL_FOLDER}"))
    # Writers differ on whether a time has its microseconds.
    spellings = {value, re.sub(r"(?<=:\d\d\.\d{6})Z$", "", value), re.sub(r"\.0{6}Z?$", "", value)}
    folders = [f"{key}={spelling}" for spelling in spellings]
    return unquote(glob) in folders or any(map(glob_pattern(unquote(glob)).fullmatch, folders))


def wanted_version(options: Mapping[str, str]) -> int | datetime | None:
    try:
        if "timestampasof" in options and "versionasof" not in options:
            return datetime.fromisoformat(options["timestampasof"]).astimezone()
        if "timestampasof" not in options and options.get("versionasof", "0").isdecimal():
            return int(options["versionasof"]) if "versionasof" in options else None
    except ValueError:
        pass
    raise UserError("--read-option: give either versionAsOf=7 or timestampAsOf=2024-01-31T18:00.")


def _refuse_features(table: Any, root: Location) -> None:
    features = [getattr(name, "value", name) for name in table.protocol().reader_features or []]
    if table.metadata().configuration.get("delta.columnMapping.mode", "none") != "none":
        raise _unsupported(root, "column mapping")
    if unknown := [name for name in features if name not in _HARMLESS_FEATURES]:
        words = (re.sub(r"(?=[A-Z])", " ", name).lower() for name in unknown)
        raise _unsupported(root, " and ".join(words))


def _unsupported(root: Location, feature: str) -> NeedsSparkError:
    return NeedsSparkError(
        f"the Delta table {root} uses {feature}, which only Spark's Delta connector can read"
    )
