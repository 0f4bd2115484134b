"""The settings of `report` and `export`."""

from typing import Literal

from pydantic import Field

from lda_spark.settings.base import CommaList, Many, Path, Settings
from lda_spark.settings.source import SourceSettings


class FileSettings(Settings):
    output: Path = Field(repr=False)
    """The file to write: a local path, or any URI that Spark can write to."""

    overwrite: bool = False
    """Replace the file if it exists. Without it, a file that already has the very same contents
    is a success, and any other is an error."""


class ReportSettings(Settings):
    title: str | None = None
    """The page's title."""

    by: CommaList[str] = ()
    """Columns to show the topics' shares by: kept ones, or any of the input. By default, each kept
    column of dates, numbers or a few repeated labels."""

    trends: bool = True
    """Show shares by column, which takes a pass over doc_topics."""


class ExcerptSourceSettings(SourceSettings):
    input: Many[str] = Field(default=(), repr=False)
    """The documents that the model was trained on. With them the page holds excerpts of the
    typical ones, and without them no text."""


class ExcerptColumnSettings(Settings):
    text_column: Many[str] = ()
    """The column that holds the text. By default as in training."""

    tokens_column: str | None = None
    """The column that holds ready-made tokens. By default as in training."""

    id_column: str | None = None
    """The column that identifies a document. By default as in training."""


class ExportSettings(Settings):
    to: Literal["csv", "numpy", "pyldavis"]
    """csv: a row for each topic, with its top words. numpy: an .npz file of phi, alpha, beta and
    vocabulary. pyldavis: pyLDAvis's HTML page."""

    words: int = Field(default=20, ge=1, le=1000)
    """How many of each topic's top words the CSV file holds."""
