"""Flags that in Python are a function's own arguments, its session or its result."""

from typing import Literal

from pydantic import Field

from lda_spark.settings.base import Path, Settings


class EngineSettings(Settings):
    """Where the work runs. It changes the speed, and never the result."""

    engine: Literal["auto", "embedded", "spark"] = "auto"
    """embedded runs in this process, with no Java. auto takes it for files that fit this machine's
    memory, and Spark for the rest."""

    master: str | None = Field(default=None, repr=False)
    """Run on this Spark master. By default Spark is spark-submit's, or else local on all cores."""

    remote: str | None = Field(default=None, repr=False)
    """Run on this Spark Connect server, such as sc://host:15002. By default SPARK_REMOTE's."""

    def model_post_init(self, _: object) -> None:
        if self.master and self.remote:
            raise ValueError("Give either --master or --remote, not both.")
        if self.engine == "embedded" and (self.master or self.remote):
            raise ValueError(
                "--master and --remote name a Spark, which --engine embedded rules out."
            )


class ModelPathSettings(Settings):
    model: Path = Field(repr=False)
    """A model's folder, or a pointer file written by `publish`."""


class ListingSettings(Settings):
    words: int = Field(default=10, ge=1, le=20)
    """How many of each topic's top words to print."""


class TreeSettings(Settings):
    tree: bool = False
    """Print the topics as a tree, with the words of each branch."""


class DryRunSettings(Settings):
    dry_run: bool = False
    """Show what was read, the vocabulary and the memory needed. Train and write nothing."""


class PublishSettings(Settings):
    to: Path = Field(repr=False)
    """The pointer file."""

    rollback: bool = False
    """Publish the model even though the pointer names a newer one, or one with batches that this
    one lacks."""

    require_gate: bool = False
    """Refuse a model unless `evaluate --baseline` has passed it against the published one."""

    force: bool = False
    """Publish the model whatever its gate said, and whatever it replaces."""


class NamesSettings(Settings):
    names: Path
    """A file with lines such as `7: Space flight`. It may also be JSON, TOML or CSV. An empty name
    removes one, and topics that aren't listed keep theirs."""
