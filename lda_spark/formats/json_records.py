"""JSON's records: an object on each line, an array of objects, or indented objects in a row."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

import msgspec

from lda_spark.formats.text_files import NOT_DECODED, UNDECODED, BadFile, BadRow
from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

Record = dict[str, Any]

_CHUNK = 1 << 20
_LONGEST_INTEGER = 1000
_NOT_AN_OBJECT = 'isn\'t an object such as {"id": 1, "text": "…"}'
_TOO_DEEP = "is nested too deeply to read"
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")

# It also takes what Python's own writer leaves: NaN, half of a surrogate pair, a huge number.
_decode_leniently = json.JSONDecoder(
    strict=False,
    parse_int=lambda digits: int(digits) if len(digits) < _LONGEST_INTEGER else digits,
    parse_constant=lambda name: None if name == "NaN" else float(name),
).raw_decode


def parse_records(text: TextIO, multiline: bool = False) -> Iterator[tuple[int, Record] | BadRow]:
    """Each object with its number, in whichever of the layouts the file has."""
    start = text.readline(_CHUNK)
    while start.isspace() and (more := text.readline(_CHUNK)):
        start += more
    if multiline or not is_json_lines(start):
        return parse_json(text, start)
    first = io.StringIO(start if start.endswith("\n") else start + text.readline())
    return parse_json_lines(chain(first, text))


def is_json_lines(start: str) -> bool:
    """Whether the first record of a file that starts so has a line to itself."""
    line = start.strip()
    if line.startswith(("\0", UNDECODED)):
        raise BadFile(f"line 1 {NOT_DECODED}")
    return not line.startswith("[") and not line.endswith(("{", "[", ","))


def parse_json(text: TextIO, buffer: str = "") -> Iterator[tuple[int, Record] | BadRow]:
    """The objects of an array or a sequence, in bounded memory. `buffer` was read already."""
    position, line, number, open_arrays = 0, 1, 0, 0
    while True:
        gap = _BETWEEN_RECORDS.match(buffer, position)
        assert gap is not None
        position = gap.end()
        line += gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        try:
            record, end = _decode_leniently(buffer, position)
        except RecursionError:
            raise BadFile(f"line {line} {_TOO_DEEP}") from None
        except json.JSONDecodeError as error:
            unread = len(buffer) - position
            if unread <= MAX_DOCUMENT_LENGTH and (more := text.read(max(_CHUNK, unread))):
                buffer, position = buffer[position:] + more, 0
                continue
            if unread:
                line += buffer.count("\n", position, error.pos)
                undecoded = UNDECODED in buffer[position : error.pos + 1]
                problem = NOT_DECODED if undecoded else f"isn't valid JSON ({error.msg})"
                raise BadFile(f"line {line} {problem}") from None
            if open_arrays:
                raise BadFile("doesn't close its array, so it may be cut off") from None
            return
        number += 1
        if buffer.find(UNDECODED, position, end) >= 0:
            yield BadRow(line, NOT_DECODED)
        else:
            yield (number, record) if isinstance(record, dict) else BadRow(line, _NOT_AN_OBJECT)
        line += buffer.count("\n", position, end)
        position = end


def parse_json_lines(
    lines: Iterable[str], rows_before: int = 0, lines_before: int = 0
) -> Iterator[tuple[int, Record] | BadRow]:
    """Like `parse_json`, but the next line starts afresh, so any bad one can be skipped."""
    number = rows_before
    for line, source in enumerate(lines, lines_before + 1):
        records: list[Any]
        try:
            records = [msgspec.json.decode(source)]
        except msgspec.DecodeError, UnicodeError, RecursionError:
            records = _unusual_line(line, source)
        for record in records:
            number += 1
            if isinstance(record, dict):
                yield number, record
            else:
                yield record if isinstance(record, BadRow) else BadRow(line, _NOT_AN_OBJECT)


def _unusual_line(line: int, source: str) -> list[Any]:
    """It may be blank, or have several records, as when files are joined end to end."""
    try:
        rows = list(parse_json(io.StringIO(), source))
    except BadFile as error:
        return [BadRow(line, re.sub(r"^line \d+ ", "", str(error)))]
    faults = [BadRow(line, row.problem) for row in rows if isinstance(row, BadRow)]
    return faults[:1] or [row[1] for row in rows if not isinstance(row, BadRow)]
