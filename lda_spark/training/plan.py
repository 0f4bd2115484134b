"""Everything that decides a run's result, given the corpus. No choice here sees the machine."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.model.topics import Topics
from lda_spark.sampling.counts import Counts, weighted_sum
from lda_spark.settings.training import USUAL_ALPHA, Alpha, ModelSettings, SamplerSettings
from lda_spark.training.lengths import (
    LONGEST,
    burn_in,
    growth_schedule,
    hastened,
    signal_of,
    thinnings,
)
from lda_spark.training.schedule import SHORT_DOCUMENT, Schedule, default_schedule, with_background
from lda_spark.training.search import (
    FIRST_ALPHA_SUM,
    SAMPLED_FOR,
    SEARCH_SWEEPS,
    Search,
    first_topics,
    hot_beta,
    search_schedule,
)

MAX_DENSE_TOPICS = 400
FEW_DOCUMENTS = 500
MAX_EXACT_WORK = 200_000
"""Tokens times topics. With more, the dense kernel does as well in a third of the time."""

_FIRST_BETA = 0.01
_TRIES, _TOKENS_TO_RETRY, _TOPICS_TO_RETRY = 3, 250_000, 24
"""A few topics of short texts depend much on the start, and a small corpus can afford several."""


@dataclass(frozen=True)
class CorpusSize:
    documents: int
    tokens: int
    words: int

    @property
    def has_short_texts(self) -> bool:
        """And enough of them to show which words tell a subject."""
        return self.documents > FEW_DOCUMENTS and self.tokens <= SHORT_DOCUMENT * self.documents


@dataclass(frozen=True, eq=False)
class Plan:
    alpha: Array
    beta: float
    learn_alpha: bool
    learn_beta: bool
    kernel: str
    seed: int
    schedule: Schedule
    """Of the first stage, which finds the topics."""

    later: tuple[Schedule, ...] = ()
    """The stages that carry the topics to ever larger samples. The last has every document."""

    search: Search | None = None
    """With it, the first stage only starts with `topics`, and ends with as many as it finds."""

    start: Topics | None = None
    """The topics that the first assignments are drawn from, if not at random."""

    prior: Counts | None = None
    """Float counts that are added to the corpus's own while sampling: old topics, seed words."""

    pinned_topics: int = 0
    """So many of the first topics keep their ids through the merge."""

    tries: int = 1
    """Of so many runs from different starts, the likeliest is kept."""

    @property
    def topics(self) -> int:
        return len(self.alpha)

    @property
    def stages(self) -> tuple[Schedule, ...]:
        return (self.schedule, *self.later)

    @property
    def has_reserve(self) -> bool:
        """Whether the stage takes over spare topics from the one before."""
        return self.start is not None and len(self.start) > self.topics

    def with_prior(self, counts: Counts, topics: int) -> Counts:
        return (
            counts if self.prior is None else weighted_sum([(counts, 1), (self.prior, 1)], topics)
        )

    def with_room_for(self, seeded: int) -> Plan:
        """A search starts with spare topics beside those that have seed words."""
        if self.search is None or self.topics > 2 * seeded:
            return self
        return replace(self, alpha=np.full(2 * seeded, FIRST_ALPHA_SUM / (2 * seeded)))


def make_plan(model: ModelSettings, sampler: SamplerSettings, size: CorpusSize) -> Plan:
    if model.topics == "auto":
        return _searching(model, sampler, size)
    topics, given = model.topics, chosen_alpha(model, size)
    alpha = alpha_for(given, topics)
    beta = _FIRST_BETA if model.beta == "auto" else model.beta
    kernel = _choose_kernel(sampler.sampler, topics, size)
    is_staged = sampler.iterations is None and kernel != "exact"
    first, *later = thinnings(topics, size.documents, size.tokens) if is_staged else [1]
    signal = signal_of(size.documents, size.tokens)
    iterations = sampler.iterations or burn_in(topics, size.tokens, first, signal)
    schedule = default_schedule(
        iterations, alpha, beta, size.documents // first, size.tokens // first, size.words
    )
    if given == "auto":
        schedule = with_background(schedule, size.tokens / size.documents)
    if sampler.iterations is None and iterations < LONGEST:
        schedule = hastened(schedule, alpha, size.documents, size.tokens)
    is_default = is_staged and model.alpha is None
    is_quick = size.tokens <= _TOKENS_TO_RETRY and topics <= _TOPICS_TO_RETRY
    return Plan(
        alpha=alpha,
        beta=beta,
        learn_alpha=given == "auto",
        learn_beta=model.beta == "auto",
        kernel=kernel,
        seed=sampler.seed,
        schedule=replace(schedule, thinning=first),
        later=tuple(
            growth_schedule(each, topics, size.tokens, size.words, beta, signal) for each in later
        ),
        tries=_TRIES if is_default and is_quick and size.has_short_texts else 1,
    )


def _searching(model: ModelSettings, sampler: SamplerSettings, size: CorpusSize) -> Plan:
    likely = min(first_topics(size.documents, size.tokens), SAMPLED_FOR)
    plan = make_plan(model.replace(topics=likely), sampler, size)
    thinning = plan.schedule.thinning
    topics = first_topics(size.documents // thinning, size.tokens // thinning)
    iterations = sampler.iterations or max(SEARCH_SWEEPS, plan.schedule.iterations)
    signal = signal_of(size.documents, size.tokens)
    beta_heat = hot_beta(topics, size.tokens / (thinning * size.words), signal) / plan.beta
    return replace(
        plan,
        alpha=np.full(topics, FIRST_ALPHA_SUM / topics),
        schedule=search_schedule(iterations, thinning, beta_heat),
        search=Search.of(iterations, chosen_alpha(model, size), size.documents, size.tokens),
        tries=1,
    )


def alpha_for(given: Alpha, topics: int) -> Array:
    rules = {"auto": USUAL_ALPHA, "1/K": 1 / topics, "50/K": 50 / topics}
    return np.full(topics, rules[given] if isinstance(given, str) else given, np.float64)


def with_spare(alpha: Array, spare: int) -> Array:
    return np.append(alpha, np.full(spare, math.fsum(alpha) / len(alpha)))


def chosen_alpha(model: ModelSettings, size: CorpusSize) -> Alpha:
    """The user's, or else learned unless the documents are too few or too short to tell."""
    if model.alpha is not None:
        return model.alpha
    can_tell = size.documents > FEW_DOCUMENTS and size.tokens > SHORT_DOCUMENT * size.documents
    return "auto" if can_tell else (USUAL_ALPHA,)


def _choose_kernel(sampler: str, topics: int, size: CorpusSize) -> str:
    if sampler not in ("auto", "fast"):
        return sampler
    is_tiny = size.documents <= FEW_DOCUMENTS and size.tokens * topics <= MAX_EXACT_WORK
    if sampler == "auto" and is_tiny:
        return "exact"
    return "dense" if topics <= MAX_DENSE_TOPICS else "sparse"
