"""The settings of `documents`, `effects` and `explain`."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from lda_spark.settings.base import Many, Path, Settings
from lda_spark.settings.source import SourceSettings


def id_as_text(id_: object) -> str | None:
    return None if id_ is None else id_.hex() if isinstance(id_, bytes) else str(id_)


class ScoresSettings(Settings):
    scores: Many[Path] = Field(default=(), repr=False)
    """Read these outputs of `infer`, or folders of them, in place of the model's doc_topics."""


class ClusterSettings(Settings):
    cluster: str | None = None
    """The column that names a document's source, such as the speech that a passage is from.
    Intervals and tests then count sources as independent, and not documents."""


class DocumentsSettings(Settings):
    topic: int | None = Field(default=None, ge=0)
    """List the documents that are most about this topic."""

    like: Annotated[str | None, BeforeValidator(id_as_text)] = None
    """List the documents whose topics are most like those of the one with this id."""

    query: str | None = None
    """List the documents whose topics are most like those of this text."""

    top: int = Field(default=10, ge=1, le=100_000)
    """How many to list."""

    def model_post_init(self, _: object) -> None:
        if [self.topic, self.like, self.query].count(None) != 2:
            raise ValueError("Give exactly one of --topic, --like and --query.")


class DocumentsSourceSettings(SourceSettings):
    input: Many[str] = Field(default=(), repr=False)
    """The documents that were scored, for an excerpt of each. If there are no saved scores, these
    are scored."""


class EffectsSettings(Settings):
    by: str
    """The column of groups, dates or numbers to compare the topics' shares by."""

    output: Annotated[Path | None, Field(repr=False)] = None
    """Also write this Parquet file, with a row for each topic and level."""

    overwrite: bool = False
    """Replace the file if it exists."""


class EffectsSourceSettings(SourceSettings):
    input: Many[str] = Field(default=(), repr=False)
    """Score these documents and compare them, in place of the model's doc_topics."""


class ExplainSettings(Settings):
    text: str = Field(repr=False)
    """The text to explain. For a model of ready-made tokens, put spaces between them."""
