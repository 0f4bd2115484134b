"""The formats that are parsed a row at a time: CSV, workbooks, texts and bags of words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, TextIO

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.formats import delimited
from lda_spark.formats.bag_of_words import parse_ldac, parse_uci, uci_totals
from lda_spark.formats.columns import NoSuchColumnError, lacks_ids, listed, matching
from lda_spark.formats.listing import InputFile
from lda_spark.formats.readers import Chunk, Request, in_groups
from lda_spark.formats.text_files import (
    BadRow,
    Parser,
    naming_faults,
    open_text,
    parse_lines,
    parse_whole,
)
from lda_spark.formats.token_lists import with_token_lists
from lda_spark.formats.types import string_array
from lda_spark.formats.word_lists import read_vocabulary
from lda_spark.formats.workbooks import open_sheet, other_sheets

Opener = Callable[[IO[bytes], str], TextIO]

TOKENS = pa.list_(pa.field("element", pa.string()))
_TEXT = pa.schema({"text": pa.string()})


@dataclass(frozen=True)
class RowReader:
    schema: pa.Schema
    open: Opener
    parser: Parser

    def read(
        self, raw: IO[bytes], file: InputFile, names: Sequence[str]
    ) -> Iterator[Chunk | BadRow]:
        places = {name: self.schema.get_field_index(name) for name in names}
        for group in in_groups(self.parser(self.open(raw, file.location.name)), _size):
            if isinstance(group, BadRow):
                yield group
            else:
                yield Chunk(
                    group[0], {name: self._column(group[1], places[name]) for name in names}
                )

    def _column(self, rows: Sequence[Sequence[Any]], place: int) -> pa.Array:
        values, kind = [row[place] for row in rows], self.schema.field(place).type
        return string_array(values) if kind == pa.string() else pa.array(values, kind)


def _size(cells: Sequence[Any]) -> int:
    return sum(len(c) if type(c) is str else 10 * len(c) if type(c) is list else 8 for c in cells)


def _as_text(request: Request) -> Opener:
    return partial(open_text, encoding=request.source.encoding)


def delimited_reader(request: Request, tabs: bool) -> RowReader | None:
    options = request.source.lowered_options
    dialect = delimited.Dialect.from_options(_content(request), options, tabs)
    return _table_reader(request, _as_text(request), dialect)


def workbook_reader(request: Request) -> RowReader | None:
    options = request.source.lowered_options
    sheet, first = options.get("sheet"), request.files[0].location
    as_written = options | {"sep": ",", "quote": '"'}
    dialect = delimited.Dialect.from_options(_content(request), as_written, tabs=False)
    with naming_faults(first), first.open() as raw:
        others = other_sheets(raw, sheet)
    notes = [
        f"Passed over, as other sheets of {first}: {listed(others)}. "
        "Choose one with --read-option sheet=NAME."
    ] * bool(others)
    request.notes += notes
    try:
        return _table_reader(request, partial(open_sheet, sheet=sheet), dialect)
    except NoSuchColumnError as error:
        raise NoSuchColumnError(" ".join([str(error), *notes]), error.flag) from None


def _content(request: Request) -> Sequence[str]:
    columns = request.columns
    return [columns.tokens_column] if columns.tokens_column else columns.text_column


def _table_reader(request: Request, open: Opener, dialect: delimited.Dialect) -> RowReader | None:
    """With the columns of the first file that isn't blank."""
    for file in (file.location for file in request.files):
        with naming_faults(file), file.open() as raw:
            head = delimited.read_head(open(raw, file.name))
            try:
                header = delimited.find_header(head, dialect)
            except delimited.NoHeader as error:
                flag = "--tokens-column" if request.columns.tokens_column else "--text-column"
                raise NoSuchColumnError(f"{file} {error}.", flag) from None
            if header:
                names = delimited.column_names(header, dialect)
                break
    else:
        return None
    if any(line.strip(f"\n {header.delimiter}") for line in head[: header.lines_above]):
        request.notes.append(
            f"The header of {file} is on line {header.lines_above + 1}. "
            "What stands above it was passed over."
        )
    if header.labelled:
        request.notes.append(f"The two rows of labels below the header of {file} were passed over.")
    columns = request.columns
    needed = [columns.id_column or "id", *columns.keep_columns]
    parser: Parser = partial(
        delimited.parse_delimited,
        dialect=dialect,
        columns=names,
        needed=needed,
        makes_ids=lacks_ids(columns, names),
    )
    types = dict.fromkeys(names, pa.string())
    for name in matching(columns.tokens_column, names) if columns.tokens_column else []:
        parser = partial(with_token_lists, parser=parser, place=names.index(name))
        types[name] = TOKENS
    return RowReader(pa.schema(types), open, parser)


def text_reader(request: Request) -> RowReader:
    first = request.files[0].location
    names_columns = not matching("text", request.columns.text_column)
    if len(request.files) == 1 or names_columns:
        with naming_faults(first), first.open() as raw:
            head = delimited.read_head(_as_text(request)(raw, first.name))
        is_table = len(head) > 1 and all("\t" in line.strip() for line in head if line.strip())
        advice = "For a document per line, add --format lines."
        if is_table:
            advice = "It looks like a table with tabs between its columns, so add --format tsv."
        if names_columns:
            raise NoSuchColumnError(
                f"{first} is read as one document, and has no columns for --text-column. "
                + (advice if is_table else "If it is a table, add --format csv.")
            )
        request.notes.append(f"{first} was read as one document. {advice}")
    return RowReader(_TEXT, _as_text(request), parse_whole)


def line_reader(request: Request) -> RowReader:
    return RowReader(_TEXT, _as_text(request), parse_lines)


def uci_reader(request: Request) -> RowReader:
    vocabulary, first = _vocabulary(request), request.files[0].location
    with naming_faults(first), first.open() as raw:
        size = uci_totals(_as_text(request)(raw, first.name))[1]
    # Not an error, since published corpora come like this.
    if size < len(vocabulary):
        request.notes.append(
            f"The corpus announces {size:,} words, so the last {len(vocabulary) - size:,} of "
            f"--vocabulary went unused. Word 1 was taken to be {vocabulary[0]!r}."
        )
    schema = pa.schema({"id": pa.int64(), "tokens": TOKENS})
    return RowReader(schema, _as_text(request), partial(parse_uci, vocabulary=vocabulary))


def ldac_reader(request: Request) -> RowReader:
    parser = partial(parse_ldac, vocabulary=_vocabulary(request))
    return RowReader(pa.schema({"tokens": TOKENS}), _as_text(request), parser)


def _vocabulary(request: Request) -> list[str]:
    source = request.source
    if source.vocabulary is None:
        raise UserError("A uci or ldac corpus needs its word list: --vocabulary FILE.")
    return read_vocabulary(request.locate(source.vocabulary), source.encoding)
