"""JSON files. Their columns are learned in a pass of their own, since any record may add one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import IO

import pyarrow as pa

from lda_spark.formats.columns import essential_columns, holding
from lda_spark.formats.json_columns import Shape, as_array, by_key, shape_of
from lda_spark.formats.json_records import Record, is_json_lines, parse_json_lines, parse_records
from lda_spark.formats.listing import InputFile
from lda_spark.formats.readers import Chunk, Request, in_groups
from lda_spark.formats.text_files import (
    BadFile,
    BadRow,
    compression_of,
    is_utf8,
    lacking,
    naming_faults,
    open_text,
)

type Part = tuple[str, int]
"""A file's URI, and the byte at which a task's share of it starts."""


@dataclass
class Survey:
    """What a pass over one file, or a part of it, has found."""

    part: Part
    shape: Shape = field(default_factory=Shape)
    has_bad_rows: bool = False
    rows: int = 0
    lines: int = 0


@dataclass(frozen=True)
class JsonReader:
    encoding: str
    multiline: bool
    named: Sequence[str]
    """The columns whose objects and lists are taken apart."""

    schema: pa.Schema = field(default_factory=lambda: pa.schema([]))
    before: Mapping[Part, tuple[int, int]] = field(default_factory=dict)
    """How many rows and lines precede each later part of a shared file."""

    def read(
        self, raw: IO[bytes], file: InputFile, names: Sequence[str]
    ) -> Iterator[Chunk | BadRow]:
        text, part = open_text(raw, file.location.name, self.encoding), _part_of(file)
        if not part[1]:
            records = parse_records(text, self.multiline)
        elif part in self.before:
            records = parse_json_lines(text, *self.before[part])
        else:
            raise BadFile("was cut among the tasks in two ways. Run the command again")
        types = {name: self.schema.field(name).type for name in names}
        for group in in_groups(records, _size):
            if isinstance(group, BadRow):
                yield group
                continue
            values = {name: [record.get(name) for record in group[1]] for name in names}
            yield Chunk(group[0], {name: as_array(values[name], types[name]) for name in names})

    def survey(self, raw: IO[bytes], file: InputFile) -> Survey:
        text, lines = open_text(raw, file.location.name, self.encoding), count()
        counted = (line for line, _ in zip(text, lines, strict=False))
        records = parse_json_lines(counted) if file.span else parse_records(text, self.multiline)
        found = Survey(_part_of(file))
        for group in in_groups(records, _size):
            if isinstance(group, BadRow):
                found.has_bad_rows = True
                found.rows += 1
            else:
                found.shape.add(self._shape(group[1]))
                found.rows += len(group[0])
        found.lines = next(lines)
        return found

    def can_share(self, file: InputFile) -> bool:
        """Whether a task may start at any line of the file."""
        if self.multiline or compression_of(file.location.name) or not is_utf8(self.encoding):
            return False
        with naming_faults(file.location), file.location.open() as raw:
            first = open_text(raw, "", self.encoding).readline(1 << 20)
            return bool(first.strip()) and first.endswith("\n") and is_json_lines(first)

    def _shape(self, records: Iterable[Record]) -> Shape:
        values = by_key(records)
        used = holding([*self.named, "tokens"], list(values))
        return Shape(fields={key: shape_of(values[key], key in used) for key in values})


type Surveyor = Callable[[JsonReader, Request], Iterable[Survey]]
"""Surveys all of the request's files."""


def survey_here(reader: JsonReader, request: Request) -> Iterator[Survey]:
    for file in request.files:
        with naming_faults(file.location), file.location.open() as raw:
            yield reader.survey(raw, file)


def json_reader(request: Request, surveyor: Surveyor | None = None) -> JsonReader | None:
    multiline = request.source.lowered_options.get("multiline", "").lower() == "true"
    reader = JsonReader(request.source.encoding, multiline, request.named)
    surveys = sorted((surveyor or survey_here)(reader, request), key=lambda survey: survey.part)
    whole, by_file = Shape(), defaultdict[str, Shape](Shape)
    for survey in surveys:
        whole.add(survey.shape)
        by_file[survey.part[0]].add(survey.shape)
    reader, keys = replace(reader, before=_before(surveys)), sorted(whole.fields)
    if not keys:
        # A file of bad rows alone has no columns, and its fault should be what is told.
        asked = pa.schema(dict.fromkeys(request.columns.text_column, pa.string()))
        has_bad_rows = any(survey.has_bad_rows for survey in surveys)
        return replace(reader, schema=asked) if has_bad_rows else None
    shapes = [by_file[file.location.uri] for file in request.files]
    for column in essential_columns(request.columns, keys):
        _refuse_other_names(column, request.files, shapes)
    lists = [key for key in request.used(keys) if whole.fields[key].item]
    if lists and sum(survey.rows for survey in surveys) == 1:
        request.notes.append(
            f"The input is one object, so it was read as one document. If {lists[0]!r} lists the "
            "documents, save that list by itself."
        )
    # Spark can't tell `url` from `URL`, so one stands for both.
    distinct = {key.lower(): key for key in [*reversed(keys), *request.used(keys)]}
    fields = [(key, whole.fields[key].type) for key in sorted(distinct.values())]
    return replace(reader, schema=pa.schema(fields))


def _part_of(file: InputFile) -> Part:
    return file.location.uri, file.span.start if file.span else 0


def _before(surveys: Sequence[Survey]) -> dict[Part, tuple[int, int]]:
    before, rows, lines = {}, 0, 0
    for survey in surveys:
        if survey.part[1]:
            before[survey.part] = rows, lines
        else:
            rows = lines = 0
        rows, lines = rows + survey.rows, lines + survey.lines
    return before


def _refuse_other_names(column: str, files: Sequence[InputFile], shapes: Sequence[Shape]) -> None:
    """Writers leave out nulls, so a file lacks a column only if it has another in its place."""
    beside = {key for shape in shapes if column in shape.fields for key in shape.fields}
    for file, shape in zip(files, shapes, strict=True):
        if column not in shape.fields and not beside.issuperset(shape.fields):
            with naming_faults(file.location):
                raise lacking(column, list(shape.fields))


def _size(record: Record) -> int:
    """Roughly, and without looking inside."""
    size = 0
    for value in record.values():
        kind = type(value)
        size += len(value) if kind is str else 200 * len(value) if kind in (list, dict) else 8
    return size
