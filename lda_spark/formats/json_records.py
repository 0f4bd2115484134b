"""JSON that Spark can't split into lines itself: arrays, indented objects, other encodings."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from lda_spark.formats.text_files import NOT_DECODED, UNDECODED, BadFile, BadRow, Row
from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

_CHUNK = 1 << 20
_NOT_AN_OBJECT = 'isn\'t an object such as {"id": 1, "text": "…"}'
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def is_json_lines(text: TextIO) -> bool:
    """Whether the first record has a line to itself."""
    line = text.readline(_CHUNK)
    while line.isspace():
        line = text.readline(_CHUNK)
    line = line.strip()
    if line.startswith(("\0", UNDECODED)):
        raise BadFile(f"line 1 {NOT_DECODED}")
    return not line.startswith("[") and line != "{" and not line.endswith(",")


def parse_json(text: TextIO) -> Iterator[Row | BadRow]:
    """The source of each object in an array or a sequence, in bounded memory."""
    decode = json.JSONDecoder(strict=False).raw_decode
    buffer, position, line, number, open_arrays = "", 0, 1, 0, 0
    while True:
        gap = _BETWEEN_RECORDS.match(buffer, position)
        assert gap is not None
        position = gap.end()
        line += gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        try:
            record, end = decode(buffer, position)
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
        source, position = buffer[position:end], end
        number += 1
        if UNDECODED in source:
            yield BadRow(line, NOT_DECODED)
        elif isinstance(record, dict):
            yield number, [source]
        else:
            yield BadRow(line, _NOT_AN_OBJECT)
        line += source.count("\n")


def parse_json_lines(text: TextIO) -> Iterator[Row | BadRow]:
    """Like `parse_json`, but the next line starts afresh, so any bad one can be skipped."""
    number = 0
    for line, source in enumerate(text, 1):
        if source.isspace():
            continue
        number += 1
        if UNDECODED in source:
            yield BadRow(line, NOT_DECODED)
            continue
        try:
            is_object = isinstance(json.loads(source, strict=False), dict)
        except json.JSONDecodeError as error:
            yield BadRow(line, f"isn't valid JSON ({error.msg})")
        else:
            yield (number, [source]) if is_object else BadRow(line, _NOT_AN_OBJECT)
