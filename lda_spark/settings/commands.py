"""Flags that in Python are a function's own arguments, its session or its result."""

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


class PublishSettings(Settings):
    to: Path = Field(repr=False)
    """The pointer file."""

    rollback: bool = False
    """Publish the model even though the pointer names a newer one."""


class NamesSettings(Settings):
    names: Path
    """A file with lines such as `7: Space flight`. It may also be JSON, TOML or CSV. An empty name
    removes one, and topics that aren't listed keep theirs."""
