"""Where the documents are, and which columns hold them."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, field_validator

from lda_spark.settings.base import CommaList, Many, Settings


class SourceSettings(Settings):
    input: Many[str] = Field(min_length=1, repr=False)
    """Files, folders or globs. With `--format table`, names of catalog tables."""

    format: str | None = None
    """parquet, orc, csv, tsv, jsonl, json, excel, text (a document per file), lines (a document
    per line), uci, ldac, delta, table, or any Spark source. By default the files tell."""

    read_option: Many[str] = Field(default=(), repr=False)
    """An option for the reader, as key=value."""

    where: str | None = None
    """Read only the rows that meet this SQL condition."""

    encoding: str = "utf-8"
    """The encoding of CSV, JSON and text files, such as windows-1252, GB18030 or UTF-16."""

    vocabulary: str | None = None
    """The word list of a uci or ldac corpus: a file with a word on each line."""

    skip_bad_rows: bool = False
    """Skip and count the rows that are malformed or don't decode, where the run would stop."""

    @field_validator("input")
    @classmethod
    def _no_blank_path(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        if not all(path.strip() for path in paths):
            raise ValueError("a path is empty")
        return paths

    @field_validator("read_option")
    @classmethod
    def _key_and_value(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        if not all(option.find("=") > 0 for option in options):
            raise ValueError("write each option as key=value")
        return options

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError, UnicodeError:
            raise ValueError(
                f"there is no encoding named {name!r}. Common ones are utf-8, windows-1252, "
                "GB18030, Shift_JIS and UTF-16"
            ) from None
        return name

    @property
    def options(self) -> dict[str, str]:
        """The read options by key. They may hold credentials: never log or store them."""
        pairs = (option.partition("=") for option in self.read_option)
        return {key.strip(): value for key, _, value in pairs}

    @property
    def lowered_options(self) -> dict[str, str]:
        """Their keys match in any case, as they do in Spark."""
        return {key.lower(): value for key, value in self.options.items()}


class ColumnSettings(Settings):
    text_column: Many[str] = Field(default=("text",), min_length=1)
    """The column that holds the text. Several are joined, such as a title and a body. With a
    model, the default is what it was trained on."""

    id_column: str | None = None
    """The column that identifies a document. By default `id`, or else the file and row."""

    tokens_column: str | None = None
    """An array<string> column, taken as it is: no case folding and no stop words. An input
    with a `tokens` column and no `text` column needs no flag."""

    keep_columns: CommaList[str] = ()
    """Input columns to carry along into doc_topics."""


def inherited_columns(trained: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The columns of a model's text and ids, where they aren't the default and no flag is given."""
    told = {name for name, value in given.items() if value is not None}
    names = ["id_column"] if "id_column" not in told else []
    names += [] if told & {"text_column", "tokens_column"} else ["text_column", "tokens_column"]
    theirs = ColumnSettings.pick(trained).model_dump(exclude_defaults=True)
    return {name: theirs[name] for name in names if name in theirs}
