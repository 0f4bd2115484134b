"""Lists of tokens that were saved as text, as in a cell of a CSV file."""

import ast
import json
import re
from collections.abc import Iterator
from typing import TextIO

from lda_spark.formats.text_files import BadRow, Parser, Row

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# numpy leaves out the commas, and Python would join such strings into one.
_LIST = re.compile(rf"\s*[\[(]\s*(?:(?:{_STRING})\s*+,?\s*+)*+[\])]\s*")
_NOT_A_LIST = (
    "has tokens that aren't a list such as ['new york', 'fish']. For raw text use --text-column"
)


def with_token_lists(text: TextIO, parser: Parser, place: int) -> Iterator[Row | BadRow]:
    """The parser's rows, with the cell at `place` as a list."""
    for row in parser(text):
        if isinstance(row, BadRow) or row[1][place] is None:
            yield row
        elif (tokens := _tokens(row[1][place])) is None:
            yield BadRow(row[0], _NOT_A_LIST, unit="row")
        else:
            yield row[0], [*row[1][:place], tokens, *row[1][place + 1 :]]


def _tokens(cell: str) -> list[str] | None:
    if not _LIST.fullmatch(cell):
        return None
    try:
        return [_unquoted(quoted) for quoted in re.findall(_STRING, cell)]
    except ValueError, SyntaxError:
        return None


def _unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        token: str = json.loads(quoted)
    except ValueError:
        token = ast.literal_eval(quoted)
    return token.encode(errors="replace").decode()
