"""Which format a file's name stands for."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from lda_spark.engines.spark.sources.failures import shown
from lda_spark.errors import UserError
from lda_spark.formats.text_files import DECOMPRESSORS

ALIASES = {"jsonl": "json", "ndjson": "json", "txt": "text", "lda-c": "ldac"}
FILE_FORMATS = ("parquet", "orc", "csv", "tsv", "json", "text", "lines", "uci", "ldac")

_BY_EXTENSION = {
    "parquet": "parquet", "parq": "parquet", "pq": "parquet", "orc": "orc", "avro": "avro",
    "csv": "csv", "tsv": "tsv", "tab": "tsv", "json": "json", "jsonl": "json", "ndjson": "json",
    "txt": "text", "text": "text", "md": "text", "html": "text", "htm": "text",
    "ldac": "ldac", "lda-c": "ldac",
}  # fmt: skip
_UNREADABLE = ("xlsx", "xls", "ods", "pdf", "docx", "doc", "zip", "tar", "7z")


def format_of(file: str) -> str | None:
    path = PurePosixPath(file.lower())
    if path.suffix in DECOMPRESSORS:
        path = path.with_suffix("")
    if re.fullmatch(r"docword\..*txt", path.name):
        return "uci"
    return _BY_EXTENSION.get(path.suffix[1:])


def infer_format(files: Sequence[str]) -> str:
    """The one format of all the files."""
    examples = {format_of(file): file for file in files}
    if unknown := examples.get(None):
        if PurePosixPath(unknown.lower()).suffix[1:] in _UNREADABLE:
            raise UserError(
                f"{shown(unknown)} is of a kind that can't be read. Unpack it, or save its "
                "contents as CSV or as text files."
            )
        raise UserError(
            f"The name of {shown(unknown)} doesn't tell its format. Give --format: "
            f"{', '.join(FILE_FORMATS)}, table, or any Spark source."
        )
    if len({"csv" if name == "tsv" else name for name in examples}) > 1:
        raise UserError(
            f"The input mixes formats: {' and '.join(map(shown, examples.values()))}. "
            "Narrow --input with a glob such as 'folder/*.csv'."
        )
    return min(name for name in examples if name)
