"""CSV and TSV.

Spark's own reader replaces bytes that don't decode, lets an unclosed quote swallow the rows after
it, and can't pass over a title. With quoted line breaks it also reads a file in one task, as we do.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Self, TextIO

from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, loose, matching
from lda_spark.formats.text_files import (
    NOT_DECODED,
    UNDECODED,
    BadFile,
    BadRow,
    Row,
    lacking,
    refuse_ids,
)
from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

OPTIONS = ("sep", "delimiter", "quote", "escape", "header", "multiline")
_HEADER_WITHIN_LINES = 30
_HEAD_LINES = 500
_DIGITS = re.compile(r"\d+")
_QUOTING_HELP = (
    'A quote inside a quoted field is written twice. If this file writes \\" instead, add '
    "--read-option 'escape=\\'; if it never quotes, add --read-option quote="
)


class NoHeader(BadFile):
    """No row names the columns that hold the text."""


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    delimiter: str
    padded: bool
    """Whether a space follows each delimiter."""

    lines_above: int
    lines: int
    labelled: bool = False
    """Whether `lines` include a survey's rows of labels."""


@dataclass(frozen=True)
class Dialect:
    wanted: tuple[str, ...]
    """The columns that the header must have. They tell it from a title."""

    delimiters: str = ",;\t|"
    quote: str = '"'
    escape: str = ""
    has_header: bool = True
    trusts_quotes: bool = False
    """Whether the user has said that the file quotes its fields."""

    @classmethod
    def from_options(cls, wanted: Sequence[str], options: Mapping[str, str], tabs: bool) -> Self:
        delimiter = options.get("sep", options.get("delimiter", "")).replace("\\t", "\t")
        quote, escape = options.get("quote", '"'), options.get("escape", "")
        if max(len(delimiter), len(quote), len(escape)) > 1 or delimiter == (quote or None):
            raise UserError("--read-option: sep, quote and escape are one character each.")
        return cls(
            wanted=tuple(wanted),
            delimiters=delimiter or ("\t,;|" if tabs else ",;\t|"),
            quote=quote,
            escape="" if escape == quote else escape,
            has_header=options.get("header", "true").lower() != "false",
            trusts_quotes="quote" in options,
        )

    def reader(self, lines: Iterable[str], delimiter: str, padded: bool = False) -> Any:
        csv.field_size_limit(MAX_DOCUMENT_LENGTH)
        if self.escape and self.quote:
            lines = _with_doubled_quotes(lines, delimiter, self.quote, self.escape)
        elif self.escape:
            lines = _with_plain_escapes(lines, delimiter, self.escape)
        return csv.reader(
            lines,
            delimiter=delimiter,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=None if self.quote else self.escape or None,
            skipinitialspace=padded,
            strict=True,
        )


def _with_doubled_quotes(
    lines: Iterable[str], delimiter: str, quote: str, escape: str
) -> Iterator[str]:
    """`csv` drops every escape. One counts only in quotes, before a quote or another escape."""
    d, q, e = map(re.escape, (delimiter, quote, escape))
    field = re.compile(rf"((?<![^{d}]) *{q})((?:[^{q}{e}]++|{e}.?|{q}{q})*+)({q}?)", re.DOTALL)
    escaped = re.compile(rf"{e}([{q}{e}])")
    is_open = False

    def rewritten(found: re.Match[str]) -> str:
        nonlocal is_open
        is_open = not found[3]
        inside = escaped.sub(lambda pair: pair[1].replace(quote, 2 * quote), found[2])
        return found[1] + inside + found[3]

    for line in lines:
        yield field.sub(rewritten, quote + line)[1:] if is_open else field.sub(rewritten, line)


def _with_plain_escapes(lines: Iterable[str], delimiter: str, escape: str) -> Iterator[str]:
    """With no quotes, an escape counts only before a delimiter, a line break or another."""
    pattern = re.compile(f"{re.escape(escape)}([{re.escape(delimiter + escape)}\n]?)")
    return (pattern.sub(lambda found: escape + (found[1] or escape), line) for line in lines)


def read_head(text: TextIO) -> list[str]:
    return list(islice(text, _HEAD_LINES))


def find_header(head: Sequence[str], dialect: Dialect) -> Header | None:
    """The first row that names the wanted columns. None for a blank file."""
    if not any(line.strip() for line in head):
        return None
    if not dialect.has_header:
        return _numbered_columns(head, dialect)
    rows = sorted(_possible_headers(head, dialect), key=lambda row: (row.lines_above, -_width(row)))
    for header in rows:
        if all(matching(name, header.names) for name in dialect.wanted):
            if UNDECODED in "".join(header.names) or any(_heads(row, header) for row in rows):
                break
            return _with_labels(header, head, dialect)
    for number, line in enumerate(head, 1):
        if UNDECODED in line or "\0" in line:
            raise BadFile(f"line {number} {NOT_DECODED}")
    names = next((row.names for row in rows if _width(row) > 1), ())
    raise NoHeader(
        f"has no header with the column {listed(dialect.wanted)}. Its first row is "
        f"{listed(names or [head[0].strip()])}. Name the right column with --text-column, or "
        "with --tokens-column if it holds lists of tokens. "
        "With no header, add --read-option header=false and call the columns _c0, _c1 and so on"
    )


def _with_labels(header: Header, head: Sequence[str], dialect: Dialect) -> Header:
    """A Qualtrics export has two more rows in its header: the questions, then their import ids."""
    reader = dialect.reader(head[header.lines_above + header.lines :], header.delimiter)
    with suppress(csv.Error):
        below = list(islice(reader, 2))
        if len(below) == 2 and below[1] and below[1][0].startswith('{"ImportId":'):
            return replace(header, lines=header.lines + reader.line_num, labelled=True)
    return header


def _heads(above: Header, row: Header) -> bool:
    """Whether `above` is too full for a title, so that `row` is data with a cell such as "text"."""
    return (
        above.lines_above < row.lines_above
        and (above.delimiter, len(above.names)) == (row.delimiter, len(row.names))
        and _width(above) >= max(2, _width(row) - 1)
        and not matching("id", row.names)
    )


def _width(header: Header) -> int:
    return sum(map(bool, header.names))


def _possible_headers(head: Sequence[str], dialect: Dialect) -> Iterator[Header]:
    starts_row = True
    for start, line in enumerate(head[:_HEADER_WITHIN_LINES]):
        for delimiter in dialect.delimiters if starts_row else "":
            padded = line.count(delimiter + " ") == line.count(delimiter) > 0
            reader = dialect.reader(islice(head, start, None), delimiter, padded)
            try:
                names = tuple(cell.strip() for cell in next(reader))
            except csv.Error:
                continue
            yield Header(names, delimiter, padded, start, reader.line_num)
        # A line inside a quoted field is somebody's text.
        starts_row ^= bool(dialect.quote) and line.count(dialect.quote) % 2 == 1


def _numbered_columns(head: Sequence[str], dialect: Dialect) -> Header:
    delimiter = dialect.delimiters[0]
    try:
        cells = next(filter(None, dialect.reader(head, delimiter)))
    except csv.Error as error:
        raise BadFile(f"has a first row that can't be read ({error}). {_QUOTING_HELP}") from None
    return Header(tuple(f"_c{index}" for index in range(len(cells))), delimiter, False, 0, 0)


def column_names(header: Header, dialect: Dialect) -> list[str]:
    """The header's names, with blank and repeated ones numbered as Spark does."""
    for name in dialect.wanted:
        if len(found := matching(name, header.names)) > 1:
            raise BadFile(f"has several columns that could be {name!r}: {listed(found)}")
    names: list[str] = []
    for index, name in enumerate(header.names):
        repeated = name not in dialect.wanted and name.lower() in map(
            str.lower, [*names, *set(dialect.wanted) & set(header.names)]
        )
        names.append(f"{name}{index}" if repeated else name or f"_c{index}")
    return names


def parse_delimited(
    text: TextIO,
    dialect: Dialect,
    columns: Sequence[str],
    needed: Sequence[str] = (),
    makes_ids: bool = False,
) -> Iterator[Row | BadRow]:
    """The rows of one file as `columns`, whatever its own order and delimiter.

    A column that this file lacks is null, unless it is `needed`.
    """
    head = read_head(text)
    header = find_header(head, dialect)
    if header is None:
        return
    names = column_names(header, dialect)
    if makes_ids:
        refuse_ids(names)
    found = [matching(name, names) for name in columns]
    for name, same in zip(columns, found, strict=True):
        if not same and loose(name) in map(loose, needed):
            raise lacking(name, names)
    places = [names.index(same[0]) if same else None for same in found]
    skipped = header.lines_above + header.lines
    reader = dialect.reader(chain(head[skipped:], text), header.delimiter, header.padded)
    width, number = len(names), 0
    # A delimiter at the end of the header needn't be repeated in the rows.
    least = max(index + 1 for index, name in enumerate(header.names) if name)
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            # Where the next row starts is unknown now, so this can't be skipped as one bad row.
            raise BadFile(
                f"line {line} starts a row that can't be read ({error}). {_QUOTING_HELP}"
            ) from None
        if cells is None:
            return
        last = skipped + reader.line_num
        if last > line and not dialect.trusts_quotes and _are_rows(cells, header.delimiter):
            raise BadFile(
                f"has a quote that opens on line {line} and closes on line {last}, though each of "
                "those lines looks like a row. If the file never quotes, add --read-option quote= "
                "and if they are one row, add --read-option 'quote=\"'"
            )
        joined = "".join(cells)
        is_blank = not cells or (width > 1 and not joined.strip())
        if is_blank or (width > 1 and tuple(cells) == header.names):
            continue
        number += 1
        if UNDECODED in joined:
            yield BadRow(line, NOT_DECODED)
        elif len(cells) < least or any(cells[width:]):
            yield BadRow(
                line,
                f"has {len(cells)} fields where the header has {width}. A field that holds "
                f"{header.delimiter!r} or a line break needs quotes around it",
            )
        else:
            cells += [""] * (width - len(cells))
            yield number, [None if place is None else cells[place] or None for place in places]


def _are_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether the lines of a row would each be a row of the same width, but for its quotes."""
    lines = delimiter.join(cells).split("\n")
    if len(cells) < 2 or any(line.count(delimiter) != len(cells) - 1 for line in lines if line):
        return False
    # Prose has commas too, so there the lines must also start alike, as ids do.
    starts = [_DIGITS.sub("0", line.partition(delimiter)[0]) for line in lines if line]
    return len(starts) > 1 and (delimiter == "\t" or (len(set(starts)) == 1 and "0" in starts[0]))
