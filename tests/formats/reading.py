"""Reading documents as a command does, and a few rows to read."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

import pyarrow as pa

from lda_spark.corpus.documents import select_documents
from lda_spark.engines.choice import Engines
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.source import ColumnSettings, SourceSettings

ROWS = [("007", 'Fish, "chips"\nand peas'), ("008", "café 经济"), ("009", None)]
RECORDS = [{"id": key, "text": text} for key, text in ROWS]
TABLE = pa.Table.from_pylist(RECORDS)
CSV = 'id,text\n007,"Fish, ""chips""\nand peas"\n008,café 经济\n009,\n'


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


JSON_LINES = json_lines(RECORDS)


class Reading:
    """Gives the rows as sorted tuples of the id, any kept columns and the content."""

    def __init__(self, session=None):
        self.session, self.notes = session, ""

    def __call__(self, *paths, **flags):
        flags["input"] = list(map(str, paths))
        columns = ColumnSettings.pick(flags)
        engine = EngineSettings(engine="spark" if self.session else "embedded")
        with Engines(engine, self.session) as engines:
            documents = select_documents(engines.read(SourceSettings.pick(flags), columns), columns)
            batches = documents.batches().collect()
        self.notes = " ".join(documents.notes)
        return sorted(
            (tuple(row.values()) for batch in batches for row in batch.to_pylist()), key=_by_id
        )


def _by_id(row):
    return row[0] is None, row[0]


def workbook(sheets, hidden=()):
    """The bytes of an .xlsx file with these rows, by the name of their sheet."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    related = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    data, listing, links = io.BytesIO(), "", ""
    with zipfile.ZipFile(data, "w") as book:
        for number, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            listing += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>'
            links += _link(f"r{number}", f"{related}/worksheet", f"worksheets/{number}.xml")
            cells = "".join(_row(place, row) for place, row in enumerate(rows, 1))
            sheet = f'<worksheet xmlns="{main}"><sheetData>{cells}</sheetData></worksheet>'
            book.writestr(f"xl/worksheets/{number}.xml", sheet)
        top = _link("r0", f"{related}/officeDocument", "xl/workbook.xml")
        book.writestr("_rels/.rels", f"<Relationships>{top}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{main}" xmlns:r="{related}"><sheets>{listing}</sheets></workbook>',
        )
    return data.getvalue()


def _link(name, kind, target):
    return f'<Relationship Id="{name}" Type="{kind}" Target="{target}"/>'


def _row(number, values):
    cells = (
        f'<c r="{letter}{number}" t="inlineStr">'
        f'<is><t xml:space="preserve">{escape(value)}</t></is></c>'
        if isinstance(value, str)
        else f'<c r="{letter}{number}"><v>{value}</v></c>'
        for letter, value in zip("ABCDEFGH", values, strict=False)
        if value is not None
    )
    return f'<row r="{number}">{"".join(cells)}</row>'
