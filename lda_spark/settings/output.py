"""Where results go, and what they hold."""

from typing import Annotated

from pydantic import Field

from lda_spark.settings.base import Path, Settings


class OutputSettings(Settings):
    output: Annotated[Path | None, Field(repr=False)] = None
    """The folder to write: a local path, or any URI that Spark can write to."""

    overwrite: bool = False
    """Replace an earlier output of this command. Without it, a finished output of the same input
    and settings is a success, and any other is an error."""


class DocTopicsSettings(Settings):
    top_topics: int | None = Field(default=None, ge=1)
    """Write each document's N largest weights as `top_topics`, in place of all `weights`."""


class ModelFolderSettings(Settings):
    doc_topics: bool = True
    """Write the doc_topics table."""
