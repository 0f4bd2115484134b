"""From the user's flags to their rows, with no JVM."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import pyarrow as pa

from lda_spark.errors import NeedsSparkError, UserError
from lda_spark.formats import delimited, delta, listing, row_readers
from lda_spark.formats.columnar import ColumnarReader, columnar_reader
from lda_spark.formats.columns import content_columns, essential_columns
from lda_spark.formats.layout import Layout, lay_out, regrouped, skipped_note
from lda_spark.formats.listing import InputFile, Listing, find_files
from lda_spark.formats.names import ALIASES, FILE_FORMATS, format_of, infer_format
from lda_spark.formats.provenance import Provenance
from lda_spark.formats.readers import Reader, Request
from lda_spark.formats.text_files import compression_of, lacking, naming_faults, unpacked
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.store.locations import Location
lazy from lda_spark.formats.json_reader import Surveyor, json_reader

Locate = Callable[[str], Location]

_READERS: dict[str, Callable[[Request], Reader | None]] = {
    "parquet": partial(columnar_reader, name="parquet"),
    "orc": partial(columnar_reader, name="orc"),
    "csv": partial(row_readers.delimited_reader, tabs=False),
    "tsv": partial(row_readers.delimited_reader, tabs=True),
    "excel": row_readers.workbook_reader,
    "text": row_readers.text_reader,
    "lines": row_readers.line_reader,
    "uci": row_readers.uci_reader,
    "ldac": row_readers.ldac_reader,
}
_OPTIONS = {
    "parquet": ("mergeschema",),
    "orc": ("mergeschema",),
    "delta": delta.OPTIONS,
    "csv": delimited.OPTIONS,
    "tsv": delimited.OPTIONS,
    "json": ("multiline",),
    "excel": ("sheet", "header"),
}
_SAMPLED_FILES, _SAMPLED_BYTES = 8, 1 << 22
_WORKBOOK_PACKING, _BAG_PACKING = 10, 3


class FileTable:
    """The rows of some files. Every engine reads by its `layout`."""

    def __init__(
        self, request: Request, layout: Layout | None, format: str, provenance: Provenance
    ) -> None:
        self.request, self.layout, self.format = request, layout, format
        self.schema: pa.Schema = layout.schema if layout else _asked_for(request.columns)
        self._provenance = provenance
        self._skipped: Sequence[str] = ()

    @property
    def provenance(self) -> Provenance:
        """After a pass, its notes count the bad rows that were skipped."""
        return self._provenance.noting(self._skipped)

    @cached_property
    def text_bytes(self) -> int:
        """A generous estimate of the decoded text or tokens, from a few of the largest files."""
        files = sorted(self.request.files, key=lambda file: -file.size) if self.layout else []
        sample = files[:_SAMPLED_FILES]
        ratio = sum(map(self._decoded_bytes, sample)) / max(1, sum(file.size for file in sample))
        return int(ratio * sum(file.size for file in files))

    def read(self, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """Those columns, in the order of the files."""
        return regrouped(self._batches(pa.schema(map(self.schema.field, names))))

    def _batches(self, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        if self.layout is None:
            return
        skipped, example = 0, ""
        for file in self.request.files:
            with naming_faults(file.location), file.location.open() as raw:
                for batch in self.layout.batches(raw, file, schema):
                    if isinstance(batch, str):
                        skipped, example = skipped + 1, min(example or batch, batch)
                    else:
                        yield batch
        self._skipped = skipped_note(skipped, example)

    def _decoded_bytes(self, file: InputFile) -> float:
        assert self.layout is not None
        reader, name = self.layout.reader, file.location.name
        packing = {"excel": _WORKBOOK_PACKING, "uci": _BAG_PACKING, "ldac": _BAG_PACKING}
        size: float = file.size * packing.get(self.format, 1)
        with naming_faults(file.location), file.location.open() as raw:
            if isinstance(reader, ColumnarReader):
                content = content_columns(self.request.columns, reader.schema.names)
                return reader.decoded_bytes(raw, file, content)
            if compression_of(name):
                stream = unpacked(raw, name)
                size *= len(stream.read(_SAMPLED_BYTES)) / max(1, raw.tell())
        return size


def open_files(source: SourceSettings, columns: ColumnSettings, locate: Locate) -> FileTable:
    if source.where:
        raise NeedsSparkError("--where is Spark's SQL")
    if any(key.startswith("fs.") for key in source.lowered_options):
        raise NeedsSparkError("--read-option has a setting for Hadoop")
    if (name := given_format(source)) and name not in FILE_FORMATS:
        raise NeedsSparkError(f"--format {source.format} is one of Spark's sources")
    found = find_files(source.input, source.lowered_options, locate)
    return open_listing(found, source, columns, locate)


def given_format(source: SourceSettings) -> str | None:
    return source.format and ALIASES.get(source.format.lower(), source.format.lower())


def format_found(found: Listing, source: SourceSettings) -> str | None:
    """None for an empty folder."""
    name = given_format(source)
    if found.tables or name == "delta":
        if name not in (None, "delta", "parquet"):
            raise UserError(f"{found.tables[0].root} is a Delta table. Leave out --format.")
        if found.roots:
            raise UserError(
                f"{found.roots[0]} is in no Delta table, since no _delta_log lies at or above it. "
                "Tables and plain files can't be read in one run."
            )
        return "delta"
    # Hive gives no extension to a table's files.
    known = {format_of(file.location.name) for file in found.files}
    if not name and known in ({"parquet", None}, {"orc", None}):
        return format_of(found.files[0].location.name) or infer_format(_places(found))
    return name or (infer_format(_places(found)) if found.files else None)


def _places(found: Listing) -> Iterator[Location]:
    return (file.location for file in found.files)


def open_listing(
    found: Listing,
    source: SourceSettings,
    columns: ColumnSettings,
    locate: Locate,
    surveyor: Surveyor | None = None,
) -> FileTable:
    name = format_found(found, source)
    _check_flags(name, source)
    if name in ("parquet", "orc", "excel"):
        for file in (file for file in found.files if not file.size):
            found.pass_over(file.location, listing.NO_BYTES)
        found.files = [file for file in found.files if file.size]
    found.refuse_if_mostly_unread()
    request = Request(source, columns, found.files, locate)
    snapshots = [delta.read_snapshot(part, source.lowered_options) for part in found.tables]
    reader: Reader | None = None
    if snapshots:
        reader = _table_reader(request, snapshots)
    elif name == "json" and found.files:
        reader = json_reader(request, surveyor)
    elif name and found.files:
        reader = _READERS[name](request)
    layout = lay_out(request, reader, name == "text") if reader else None
    versions = {str(snapshot.root): snapshot.version for snapshot in snapshots}
    provenance = replace(Provenance.of(source, found), inputs=request.files, versions=versions)
    provenance = provenance.noting(request.notes)
    return FileTable(request, layout, name or "", provenance)


def _check_flags(name: str | None, source: SourceSettings) -> None:
    if name is None:
        return
    if name not in FILE_FORMATS:
        raise NeedsSparkError(f"{name} is one of Spark's sources")
    if source.vocabulary and name not in ("uci", "ldac"):
        raise UserError("--vocabulary goes with --format uci or --format ldac.")
    known = (*_OPTIONS.get(name, ()), *(() if name == "delta" else listing.OPTIONS))
    for key in source.lowered_options:
        if key in known or key.startswith("fs."):
            continue
        if key in delta.OPTIONS:
            raise UserError(f"--read-option {key} is for a Delta table, and the input is none.")
        if key not in ("encoding", "charset") and name in ("parquet", "orc", "json", "delta"):
            raise NeedsSparkError(f"--read-option {key} is for Spark's own reader")
        hint = (
            "Use --encoding." if key in ("encoding", "charset") else f"It has {', '.join(known)}."
        )
        raise UserError(f"--read-option: this format has no option {key!r}. {hint}")


def _table_reader(request: Request, snapshots: Sequence[delta.Snapshot]) -> Reader:
    first = snapshots[0].schema
    for snapshot in snapshots:
        request.notes.append(delta.version_note(snapshot.root, snapshot.version))
        for name in essential_columns(request.columns, [*first.names, *snapshot.schema.names]):
            for one in (snapshot, snapshots[0]):
                if name not in one.schema.names:
                    with naming_faults(one.root):
                        raise lacking(name, one.schema.names)
    files = {file.location.uri: file for snapshot in snapshots for file in snapshot.files}
    request.files = [files[uri] for uri in sorted(files)]
    return columnar_reader(request, "parquet", first)


def _asked_for(columns: ColumnSettings) -> pa.Schema:
    """The columns of an empty day."""
    tokens = {columns.tokens_column: row_readers.TOKENS} if columns.tokens_column else {}
    names = [columns.id_column or "id", *(() if tokens else columns.text_column)]
    return pa.schema(dict.fromkeys([*names, *columns.keep_columns], pa.string()) | tokens)
