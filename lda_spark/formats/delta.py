"""Delta Lake's log, read by `deltalake`. The files that it names are plain Parquet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote, unquote

import pyarrow as pa

from lda_spark.credentials import without_credentials
from lda_spark.errors import NeedsSparkError, UserError
from lda_spark.formats.globs import glob_pattern
from lda_spark.formats.listing import InputFile, TablePart
from lda_spark.formats.partitions import NULL_FOLDER
from lda_spark.store.locations import Location

OPTIONS = ("versionasof", "timestampasof")
_HARMLESS_FEATURES = ("timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "columnMapping")
_ALL_FILES = ("*", "*.parquet")


@dataclass(frozen=True)
class Snapshot:
    root: Location
    version: int
    schema: pa.Schema
    partition_columns: list[str]
    files: list[InputFile]


def read_snapshot(part: TablePart, options: Mapping[str, str]) -> Snapshot:
    """The table's current files, or those of the version that the options name."""
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    root, version = part.root, _version(options)
    scheme, _, path = root.uri.partition("://")
    try:
        table = DeltaTable(f"file://{quote(path)}" if scheme == "file" else root.uri)
        if version is not None:
            table.load_as_version(version)
        _refuse_features(table, root)
        schema = pa.schema(table.schema().to_arrow())
        actions = pa.table(table.get_add_actions(flatten=False))
    except (DeltaError, OSError, ValueError) as error:
        cause = without_credentials(re.sub(r"\x1b\[[\d;]*m|\s+", " ", str(error))).strip(" .")
        raise UserError(f"The Delta table {root} can't be read: {cause}.") from None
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
        if all(_is_chosen(key, partitions[key], glob) for key, glob in wanted.items()):
            folder = unquote(path).rpartition("/")[0] or root.name
            files.append(InputFile(root / unquote(path), size, folder, partitions, in_table=True))
    return Snapshot(root, table.version(), schema, keys, files)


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


def _names_column(key: str, glob: str) -> bool:
    return glob == "*" or unquote(glob).lstrip("{").startswith(f"{key}=")


def _is_chosen(key: str, value: str | None, glob: str) -> bool:
    """By the log's value, since a table needn't name its folders after them."""
    if value is None:
        return bool(glob_pattern(glob).fullmatch(f"{key}={NULL_FOLDER}"))
    # Writers differ on whether a time has its microseconds.
    spellings = {value, re.sub(r"(?<=:\d\d\.\d{6})Z$", "", value), re.sub(r"\.0{6}Z?$", "", value)}
    folders = [f"{key}={spelling}" for spelling in spellings]
    return unquote(glob) in folders or any(map(glob_pattern(unquote(glob)).fullmatch, folders))


def _version(options: Mapping[str, str]) -> int | datetime | None:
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
