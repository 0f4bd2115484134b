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


class IntervalSettings(Settings):
    intervals: float | None = Field(default=None, gt=0, lt=1)
    """Add credible intervals of this level, such as 0.95, to documents' weights and topics' top
    words."""


class DocTopicsSettings(IntervalSettings):
    top_topics: int | None = Field(default=None, ge=1)
    """Write each document's N largest weights as `top_topics`, in place of all `weights`."""


class ModelFolderSettings(Settings):
    doc_topics: bool = True
    """Write the doc_topics table."""


class MetricsSettings(Settings):
    metrics_output: Annotated[Path | None, Field(repr=False)] = None
    """Also write the scores to this file as JSON, since a cluster's stdout doesn't reach a
    scheduler."""
