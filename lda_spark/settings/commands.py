"""Settings that only the command line has. In Python they are arguments or return values."""

from pydantic import Field

from lda_spark.settings.base import Path, Settings


class SessionSettings(Settings):
    master: str | None = Field(default=None, repr=False)
    """The Spark master. By default spark-submit's, or else a local Spark on all cores."""


class ModelPathSettings(Settings):
    model: Path = Field(repr=False)
    """A model's folder, or a pointer file written by `publish`."""


class ListingSettings(Settings):
    words: int = Field(default=10, ge=1, le=20)
    """How many of each topic's top words to print."""


class DryRunSettings(Settings):
    dry_run: bool = False
    """Show what was read, the vocabulary and the memory needed. Train and write nothing."""
