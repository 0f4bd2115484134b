"""Everything that decides a run's result, given the corpus. No choice here sees the machine."""

from dataclasses import dataclass

import numpy as np

from lda_spark.sampling.counts import Counts
from lda_spark.sampling.layout import Array
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.schedule import Schedule, default_schedule

MAX_DENSE_TOPICS = 400
MAX_EXACT_DOCUMENTS = 500
MAX_EXACT_WORK = 20_000_000
"""Tokens times topics."""

_FIRST_ALPHA, _FIRST_BETA = 0.1, 0.01


@dataclass(frozen=True)
class CorpusSize:
    documents: int
    tokens: int
    words: int


@dataclass(frozen=True, eq=False)
class Plan:
    alpha: Array
    beta: float
    learn_alpha: bool
    learn_beta: bool
    kernel: str
    seed: int
    schedule: Schedule

    prior: Counts | None = None
    """Float counts that are added to the corpus's own while sampling: old topics, seed words."""

    pinned_topics: int = 0
    """So many of the first topics keep their ids through the merge."""

    @property
    def topics(self) -> int:
        return len(self.alpha)


def make_plan(model: ModelSettings, sampler: SamplerSettings, size: CorpusSize) -> Plan:
    topics = model.topics
    rules = {"auto": _FIRST_ALPHA, "1/K": 1 / topics, "50/K": 50 / topics}
    given = rules[model.alpha] if isinstance(model.alpha, str) else model.alpha
    alpha = np.full(topics, given, np.float64)
    beta = _FIRST_BETA if model.beta == "auto" else model.beta
    return Plan(
        alpha=alpha,
        beta=beta,
        learn_alpha=model.alpha == "auto",
        learn_beta=model.beta == "auto",
        kernel=_choose_kernel(sampler.sampler, topics, size),
        seed=sampler.seed,
        schedule=default_schedule(
            sampler.iterations, alpha, beta, size.documents, size.tokens, size.words
        ),
    )


def _choose_kernel(sampler: str, topics: int, size: CorpusSize) -> str:
    if sampler not in ("auto", "fast"):
        return sampler
    is_tiny = size.documents <= MAX_EXACT_DOCUMENTS and size.tokens * topics <= MAX_EXACT_WORK
    if sampler == "auto" and is_tiny:
        return "exact"
    return "dense" if topics <= MAX_DENSE_TOPICS else "sparse"
