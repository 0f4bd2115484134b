"""Which format a file's name stands for."""

import os
from collections.abc import Iterable

from lda_spark.errors import UserError
from lda_spark.formats.text_files import compression_of
from lda_spark.store.locations import Location

ALIASES = {"jsonl": "json", "ndjson": "json", "txt": "text", "lda-c": "ldac", "xlsx": "excel"}
FILE_FORMATS = (
    "parquet",
    "orc",
    "csv",
    "tsv",
    "json",
    "excel",
    "text",
    "lines",
    "uci",
    "ldac",
    "delta",
)

_BY_EXTENSION = {
    "parquet": "parquet", "parq": "parquet", "pq": "parquet", "orc": "orc", "avro": "avro",
    "csv": "csv", "tsv": "tsv", "tab": "tsv", "json": "json", "jsonl": "json", "ndjson": "json",
    "txt": "text", "text": "text", "md": "text", "html": "text", "htm": "text",
    "ldac": "ldac", "lda-c": "ldac",
    "xlsx": "excel", "xlsm": "excel", "xlsb": "excel", "xls": "excel", "ods": "excel",
}  # fmt: skip
_UNREADABLE = ("pdf", "docx", "doc", "zip", "tar", "7z")


def format_of(name: str) -> str | None:
    name = name.lower().removesuffix(compression_of(name))
    if name.startswith("docword.") and name.endswith(".txt"):
        return "uci"
    return _BY_EXTENSION.get(os.path.splitext(name)[1][1:])


def infer_format(files: Iterable[Location]) -> str:
    """The one format of all the files."""
    examples = {format_of(file.name): file for file in files}
    if unknown := examples.get(None):
        if unknown.name.lower().rpartition(".")[2] in _UNREADABLE:
            raise UserError(
                f"{unknown} is of a kind that can't be read. Unpack it, or save its "
                "contents as CSV or as text files."
            )
        raise UserError(
            f"The name of {unknown} doesn't tell its format. Give --format: "
            f"{', '.join(FILE_FORMATS)}, table, or any Spark source."
        )
    if len({"csv" if name == "tsv" else name for name in examples}) > 1:
        raise UserError(
            f"The input mixes formats: {' and '.join(map(str, examples.values()))}. "
            "Narrow --input with a glob such as 'folder/*.csv'."
        )
    return min(name for name in examples if name)
