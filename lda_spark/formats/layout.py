"""A reader's rows with the columns that come from where they lie: partitions, folder and ids."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.formats.columns import holding, lacks_ids, matching
from lda_spark.formats.listing import InputFile
from lda_spark.formats.partitions import partition_type, partition_values
from lda_spark.formats.readers import BATCH_BYTES, Chunk, Reader, Request
from lda_spark.formats.text_files import BadRow, naming_faults
from lda_spark.formats.types import string_array

FOLDER = "folder"
MADE_IDS = (
    "The input has no id column, so each id is the file and row. Name a column with --id-column."
)
_MOST_PIECES = 2000


@dataclass(frozen=True)
class Layout:
    """All that a task needs to read a file. It can be pickled."""

    reader: Reader
    schema: pa.Schema
    makes_ids: bool
    is_row_a_file: bool
    skips_bad_rows: bool

    def batches(
        self, raw: IO[bytes], file: InputFile, schema: pa.Schema
    ) -> Iterator[pa.RecordBatch | str]:
        """The file's rows in some of the columns, and a sentence for each bad row skipped."""
        own = [name for name in schema.names if self.reader.schema.get_field_index(name) >= 0]
        with naming_faults(file.location):
            for chunk in self.reader.read(raw, file, own):
                if isinstance(chunk, BadRow):
                    problem = f"{file.location} {chunk.unit} {chunk.line} {chunk.problem}."
                    if not self.skips_bad_rows:
                        raise UserError(f"{problem} To skip such rows, add --skip-bad-rows.")
                    yield problem
                else:
                    columns = [self._column(field, chunk, file) for field in schema]
                    yield pa.RecordBatch.from_arrays(columns, schema=schema)

    def _column(self, field: pa.Field, chunk: Chunk, file: InputFile) -> pa.Array:
        if field.name in chunk.columns:
            return chunk.columns[field.name]
        if field.name == "id" and self.makes_ids:
            name = _as_text(file.id)
            return string_array(
                [name if self.is_row_a_file else f"{name}:{n}" for n in chunk.numbers]
            )
        is_folder = field.name == FOLDER and FOLDER not in self.reader.schema.names
        value = file.partitions.get(field.name, file.folder if is_folder else None)
        if value is None:
            return pa.nulls(len(chunk.numbers), field.type)
        return pa.repeat(string_array([_as_text(value)]).cast(field.type)[0], len(chunk.numbers))


def _as_text(name: str) -> str:
    """A path may hold bytes that the locale didn't decode. Those that aren't UTF-8 are escaped."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def lay_out(request: Request, reader: Reader, is_row_a_file: bool) -> Layout:
    request.files = [_with_named_partitions(file, request) for file in request.files]
    types = dict(zip(reader.schema.names, reader.schema.types, strict=True))
    for key in dict.fromkeys(key for file in request.files for key in file.partitions):
        if key.lower() not in map(str.lower, types):
            types[key] = partition_type(file.partitions.get(key) for file in request.files)
    if not matching(FOLDER, list(types)) and (is_row_a_file or holding(request.named, [FOLDER])):
        types[FOLDER] = pa.string()
    names = list(types)
    makes_ids = not matching("id", names) if is_row_a_file else lacks_ids(request.columns, names)
    if makes_ids:
        types["id"] = pa.string()
        request.notes += [] if is_row_a_file else [MADE_IDS]
    return Layout(reader, pa.schema(types), makes_ids, is_row_a_file, request.source.skip_bad_rows)


def _with_named_partitions(file: InputFile, request: Request) -> InputFile:
    """A partition at or above the input's own folder is a column only if a flag names it."""
    folders = file.location.uri.split("/")[:-1] if "=" in file.location.uri else []
    if above := partition_values(folders) if not file.in_table else None:
        explicit = request.named[0 if request.columns.id_column else 1 :]
        named = {key: above[key] for key in holding(explicit, list(above))}
        return replace(file, partitions={**named, **file.partitions})
    return file


def regrouped(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """With small batches joined, up to about `BATCH_BYTES`."""
    waiting: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        waiting.append(batch)
        size += batch.nbytes
        if size >= 0.9 * BATCH_BYTES or len(waiting) >= _MOST_PIECES:
            yield pa.concat_batches(waiting) if len(waiting) > 1 else batch
            waiting, size = [], 0
    if waiting:
        yield pa.concat_batches(waiting)


def skipped_note(count: int, example: str) -> Sequence[str]:
    return [f"Bad rows skipped: {count:,}. For example, {example}"] if count else []
