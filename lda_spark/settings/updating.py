"""What a run builds on: an earlier model, and seed words."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError, field_validator

from lda_spark.settings.base import Path, Settings
from lda_spark.settings.text import MAX_VOCABULARY
from lda_spark.settings.training import MAX_TOPICS, Seed

HalfLife = Literal["auto", "none"] | float
_UPDATES: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(gt=0)])


class BatchSettings(Settings):
    batch_id: str | None = Field(default=None, min_length=1, max_length=200)
    """The input's name in the model's ledger, such as its day. A later update with this id and
    other documents is refused."""

    @field_validator("batch_id", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        """TOML and Python callers give dates and numbers."""
        return None if value is None else str(value)


class SeedWordsSettings(Settings):
    seed_words: Path | None = None
    """A file that gives named topics their words, with lines such as `sport: goal, match`. It
    may also be JSON, TOML or CSV."""


class AlignSettings(Settings):
    align_to: Annotated[Path | None, Field(repr=False)] = None
    """An earlier model, or a pointer file. Each topic gets the id and name of its best match
    there."""


class UpdateSettings(Settings):
    half_life: HalfLife = "auto"
    """After this many updates, old counts have half their weight. none keeps them whole. auto is
    5, and slower where small batches would wear a large model away."""

    new_topics: int = Field(default=0, ge=0, lt=MAX_TOPICS)
    """Add this many topics, for themes that the model lacks."""

    iterations: int | None = Field(default=None, ge=1, le=1_000_000)
    """Run this many sweeps over all the new documents. By default the number suits the batch."""

    @field_validator("half_life", mode="before")
    @classmethod
    def _updates_or_word(cls, value: object) -> object:
        if value == "auto":
            return value
        if str(value).lower() in ("none", "inf"):
            return "none"
        try:
            return _UPDATES.validate_python(value)
        except ValidationError:
            raise ValueError("give a number of updates above 0, auto or none") from None


class InheritedSettings(Settings):
    """What an update takes from the old model unless it is given."""

    min_df: int | None = Field(default=None, ge=1)
    """Admit words that occur in at least this many documents, over all batches. By default the
    old model's setting."""

    max_df: float | None = Field(default=None, gt=0, le=1)
    """Admit words that occur in at most this fraction of the documents, over all batches. By
    default the old model's setting."""

    max_vocabulary: int | None = Field(default=None, ge=1, le=MAX_VOCABULARY)
    """Keep at most this many words, the most frequent. By default the old model's setting."""

    rare_word_memory: int | None = Field(default=None, ge=0)
    """Keep a hash of a word that is still under --min-df for this many updates after it was last
    seen. 0 keeps none. By default the old model's setting."""

    seed: Seed | None = None
    """The same model, documents, settings and seed give the same result. By default the old
    model's."""
