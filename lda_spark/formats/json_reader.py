"""JSON files. Their columns are learned in a pass of their own, since any record may add one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any, Self

import pyarrow as pa

from lda_spark.formats.columns import essential_columns, holding
from lda_spark.formats.json_columns import Shape, as_array, by_key, shape_of
from lda_spark.formats.json_records import Record, parse_records
from lda_spark.formats.listing import InputFile
from lda_spark.formats.readers import Chunk, Request, in_groups
from lda_spark.formats.text_files import BadRow, lacking, naming_faults, open_text


@dataclass
class Survey:
    """What a pass over one file, or a part of it, has found."""

    shape: Shape = field(default_factory=Shape)
    has_bad_rows: bool = False

    def add(self, other: Survey) -> Self:
        self.shape.add(other.shape)
        self.has_bad_rows |= other.has_bad_rows
        return self


@dataclass(frozen=True)
class JsonReader:
    encoding: str
    multiline: bool
    named: Sequence[str]
    """The columns whose objects and lists are taken apart."""

    schema: pa.Schema = field(default_factory=lambda: pa.schema([]))

    def read(
        self, raw: IO[bytes], file: InputFile, names: Sequence[str]
    ) -> Iterator[Chunk | BadRow]:
        types = {name: self.schema.field(name).type for name in names}
        for group in self._groups(raw, file):
            if isinstance(group, BadRow):
                yield group
                continue
            values = {name: [record.get(name) for record in group[1]] for name in names}
            yield Chunk(group[0], {name: as_array(values[name], types[name]) for name in names})

    def survey(self, raw: IO[bytes], file: InputFile) -> Survey:
        found = Survey()
        for group in self._groups(raw, file):
            if isinstance(group, BadRow):
                found.has_bad_rows = True
            else:
                found.shape.add(self.shape(group[1]))
        return found

    def shape(self, records: Iterable[Record]) -> Shape:
        values = by_key(records)
        used = holding([*self.named, "tokens"], list(values))
        return Shape(fields={key: shape_of(values[key], key in used) for key in values})

    def _groups(
        self, raw: IO[bytes], file: InputFile
    ) -> Iterator[tuple[list[int], list[Record]] | BadRow]:
        text = open_text(raw, file.location.name, self.encoding)
        return in_groups(parse_records(text, self.multiline), _size)


Surveyor = Callable[[JsonReader, Request], Sequence[Survey]]
"""Surveys each of the request's files."""


def survey_here(reader: JsonReader, request: Request) -> list[Survey]:
    surveys = []
    for file in request.files:
        with naming_faults(file.location), file.location.open() as raw:
            surveys.append(reader.survey(raw, file))
    return surveys


def json_reader(request: Request, surveyor: Surveyor = survey_here) -> JsonReader | None:
    multiline = request.source.lowered_options.get("multiline", "").lower() == "true"
    reader = JsonReader(request.source.encoding, multiline, request.named)
    surveys = surveyor(reader, request)
    whole = Survey()
    for survey in surveys:
        whole.add(survey)
    keys = sorted(whole.shape.fields)
    if not keys:
        # A file of bad rows alone has no columns, and its fault should be what is told.
        asked = pa.schema(dict.fromkeys(request.columns.text_column, pa.string()))
        return replace(reader, schema=asked) if whole.has_bad_rows else None
    for column in essential_columns(request.columns, keys):
        _refuse_other_names(column, request.files, [survey.shape for survey in surveys])
    # Spark can't tell `url` from `URL`, so one stands for both.
    distinct = {key.lower(): key for key in [*reversed(keys), *request.used(keys)]}
    fields = [(key, whole.shape.fields[key].type) for key in sorted(distinct.values())]
    return replace(reader, schema=pa.schema(fields))


def _refuse_other_names(column: str, files: Sequence[InputFile], shapes: Sequence[Shape]) -> None:
    """Writers leave out nulls, so a file lacks a column only if it has another in its place."""
    beside = {key for shape in shapes if column in shape.fields for key in shape.fields}
    for file, shape in zip(files, shapes, strict=True):
        if column not in shape.fields and not beside.issuperset(shape.fields):
            with naming_faults(file.location):
                raise lacking(column, list(shape.fields))


def _size(record: dict[str, Any]) -> int:
    """Roughly, and without looking inside."""
    size = 0
    for value in record.values():
        kind = type(value)
        size += len(value) if kind is str else 200 * len(value) if kind in (list, dict) else 8
    return size
