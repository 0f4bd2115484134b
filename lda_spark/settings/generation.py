"""The corpus that `generate` draws."""

from pydantic import Field

from lda_spark.settings.base import Settings
from lda_spark.settings.text import MAX_VOCABULARY
from lda_spark.settings.training import MAX_TOPICS, PriorValue, Seed


class GenerateSettings(Settings):
    documents: int = Field(ge=1, le=10**12)
    """The number of documents, M."""

    topics: int = Field(ge=1, le=MAX_TOPICS)
    """The number of topics, K."""

    words: int = Field(ge=1, le=MAX_VOCABULARY)
    """The size of the vocabulary, V."""

    length: float = Field(gt=0, le=5_000_000)
    """The mean of the documents' Poisson lengths."""

    alpha: PriorValue = 0.1
    """The prior that each document's weights are drawn from."""

    beta: PriorValue = 0.01
    """The prior that each topic is drawn from."""

    zipf: float = Field(default=0, ge=0, le=3)
    """Make the word of rank r as frequent as 1 / r to this power, on average. Text has about 1."""

    seed: Seed = 1
    """The same settings and seed give the same corpus."""
