"""Excel and OpenDocument workbooks. A sheet becomes CSV, so that its header is found alike."""

import csv
import io
from typing import IO, Any, TextIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from lda_spark.formats.columns import listed, matching
from lda_spark.formats.text_files import BadFile


def open_sheet(raw: IO[bytes], name: str, sheet: str | None) -> TextIO:
    try:
        book = CalamineWorkbook.from_filelike(raw)
        rows = book.get_sheet_by_name(_chosen(book, sheet)).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise BadFile(f"can't be read as a workbook ({error})") from None
    text = io.StringIO(newline=None)
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    text.seek(0)
    return text


def other_sheets(raw: IO[bytes], sheet: str | None) -> list[str]:
    book = CalamineWorkbook.from_filelike(raw)
    return [name for name in book.sheet_names if name != _chosen(book, sheet)]


def _chosen(book: CalamineWorkbook, sheet: str | None) -> str:
    """By default the first that is shown."""
    shown = (one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible)
    if found := (matching(sheet, book.sheet_names) if sheet else list(shown)):
        return found[0]
    raise BadFile(f"has no sheet {sheet!r}. Its sheets are {listed(book.sheet_names)}")


def _cell(value: Any) -> str:
    """A workbook holds every number as a float."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
