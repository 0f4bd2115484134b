"""Judging a model, and choosing its settings."""

from itertools import product
from typing import Annotated

from pydantic import BeforeValidator, Field

from lda_spark.settings.base import CommaList, Path, Settings
from lda_spark.settings.training import (
    MAX_TOPICS,
    Alpha,
    Beta,
    ModelSettings,
    parse_alpha,
    parse_beta,
)

MAX_CANDIDATES = 1000


class BaselinePathSettings(Settings):
    baseline: Annotated[Path | None, Field(repr=False)] = None
    """Compare with this model or pointer, on the documents that neither has learned and the words
    that both know. Exit with status 3 if a check of the gate fails."""


class GateSettings(Settings):
    """The limit of each check that --baseline makes."""

    margin: float = Field(default=0.05, ge=0)
    """The fraction by which the perplexity may exceed the baseline's, beyond what chance explains
    on so many documents."""

    max_topic_change: float = Field(default=0.4, ge=0, le=1)
    """The fraction of its top ten words that a topic may lose in an update. A loss to a real new
    theme is only a warning."""

    max_share_gain: float = Field(default=0.2, ge=0, le=1)
    """The share of the whole model that one of the baseline's topics may gain in an update."""

    max_lost_text: float = Field(default=0.3, ge=0, le=1)
    """Of the rows that usually have words, the fraction that may lack them."""

    max_unknown_words: float = Field(default=0.5, ge=0, le=1)
    """Of the tokens that the baseline usually knows, the fraction that may be new to it."""


class EvaluationSettings(Settings):
    unseen_only: bool = False
    """Score only the documents that the model is known not to have learned."""


class SelectionSettings(Settings):
    topics: CommaList[Annotated[int, Field(ge=1, le=MAX_TOPICS)]] = Field(min_length=1)
    """The numbers of topics to try, such as 10,20,50."""

    alpha: CommaList[Annotated[Alpha, BeforeValidator(parse_alpha)]] = ()
    """The values of alpha to try: numbers, 1/K, 50/K or auto. By default that of train."""

    beta: CommaList[Annotated[Beta, BeforeValidator(parse_beta)]] = ()
    """The values of beta to try: numbers or auto. By default that of train."""

    folds: int = Field(default=5, ge=2, le=100)
    """Each setting is trained this many times, with another part of the documents held out."""

    max_documents: int | None = Field(default=None, ge=2)
    """Cross-validate on a sample of at most this many documents."""

    def model_post_init(self, _: object) -> None:
        if len(self.topics) * len(self.alpha or [0]) * len(self.beta or [0]) > MAX_CANDIDATES:
            raise ValueError(f"--topics, --alpha and --beta make over {MAX_CANDIDATES:,} settings.")

    def candidates(self) -> list[ModelSettings]:
        """Every combination once, by rising number of topics."""
        lists = {"topics": sorted(self.topics), "alpha": self.alpha, "beta": self.beta}
        given = {name: dict.fromkeys(values) for name, values in lists.items() if values}
        combinations = product(*given.values())
        return [ModelSettings.pick(dict(zip(given, each, strict=True))) for each in combinations]
