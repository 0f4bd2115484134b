"""Excel and OpenDocument workbooks. A sheet becomes CSV, so that its header is found alike."""

import csv
import io
from typing import IO, TextIO

lazy import fastexcel

from lda_spark.formats.columns import listed, matching
from lda_spark.formats.text_files import BadFile


def open_sheet(raw: IO[bytes], name: str, sheet: str | None) -> TextIO:
    columns = (column.to_pylist() for column in _load(raw, sheet)[0].to_arrow().columns)
    text = io.StringIO(newline=None)
    rows = (row if any(row) else () for row in zip(*columns, strict=True))
    csv.writer(text, lineterminator="\n").writerows(rows)
    text.seek(0)
    return text


def other_sheets(raw: IO[bytes], sheet: str | None) -> list[str]:
    chosen, names = _load(raw, sheet)
    return [name for name in names if name != chosen.name]


def _load(raw: IO[bytes], sheet: str | None) -> tuple[fastexcel.ExcelSheet, list[str]]:
    """That sheet, or else the first that is shown, and the names of all."""
    try:
        book = fastexcel.read_excel(raw.read())
        for name in matching(sheet, book.sheet_names) if sheet else book.sheet_names:
            loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet or loaded.visible == "visible":
                return loaded, book.sheet_names
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise BadFile(f"can't be read as a workbook ({cause})") from None
    raise BadFile(f"has no sheet {sheet!r}. Its sheets are {listed(book.sheet_names)}")
