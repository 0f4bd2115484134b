"""How long a default run is, and on which samples. It follows from the corpus and K alone.

Topics form as well on a large sample as on everything. The other documents then only refine them,
which takes the fewer sweeps the more tokens a topic has.
"""

import math
from dataclasses import replace

from lda_spark.arrays.layout import Array
from lda_spark.training.schedule import Schedule, alpha_heat_for

LONGEST = 300
_SHORTEST, _SHORTEST_FOR_MANY = 110, 190
_FEW_TOPICS, _MANY_TOPICS = 32, 500
_SPARE_FULL_SWEEPS = 4
_FREE_WORK = 45_000_000
"""Tokens times sweeps that take well under a second."""

_TOKENS_PER_TOPIC, _DOCUMENTS_PER_TOPIC, _LEAST_TOKENS = 40_000, 200, 1_500_000
"""The least of a first sample. Topics that formed on a much smaller one never recover."""

_LONG_DOCUMENT, _WEAKEST_SIGNAL = 100, 0.25
_MOST_GROWTH = 6
_GROWTH_SWEEPS = (4, 40)


def signal_of(documents: int, tokens: int) -> float:
    """Up to 1: how much a token learns from its document.

    Short documents need larger samples and more sweeps, and their topics melt at less heat.
    """
    return min(1.0, max(_WEAKEST_SIGNAL, tokens / documents / _LONG_DOCUMENT))


def thinnings(topics: int, documents: int, tokens: int) -> list[int]:
    """Each stage has one in so many documents. They fall evenly, to 1."""
    least = max(_TOKENS_PER_TOPIC * topics, _LEAST_TOKENS) / signal_of(documents, tokens)
    first = min(int(tokens / least), documents // (_DOCUMENTS_PER_TOPIC * topics))
    steps = next(n for n in range(64) if _MOST_GROWTH**n >= first)
    # Whole numbers, since a power function's last bit depends on the CPU.
    growth = next(n for n in range(1, _MOST_GROWTH + 1) if n**steps >= first)
    return [*(-(-first // growth**step) for step in range(steps)), 1]


def burn_in(topics: int, tokens: int, thinning: int, signal: float) -> int:
    """The first stage's sweeps. A small sample can afford more, in which to part two themes."""
    needed = (_SHORTEST_FOR_MANY if topics > _MANY_TOPICS else _SHORTEST) / math.sqrt(signal)
    affordable = min(2 * _SHORTEST, _SPARE_FULL_SWEEPS * thinning)
    return min(LONGEST, max(round(needed), affordable, _FREE_WORK // max(1, tokens // thinning)))


def hastened(schedule: Schedule, alpha: Array, documents: int, tokens: int) -> Schedule:
    """With few sweeps to recover in, less heat does better, and so does a longer average.

    Alpha may be lowered: among very many topics, the usual one outweighs a document's words.
    """
    signal, iterations = signal_of(documents, tokens), schedule.iterations
    # Heat wears away small topics. Few topics are all large, and very many get more sweeps.
    part = 0.3 if _FEW_TOPICS < len(alpha) <= _MANY_TOPICS else 0.6
    return replace(
        schedule,
        is_gradual=True,
        alpha_heat=0.6 * math.sqrt(signal) * alpha_heat_for(alpha, tokens / documents),
        beta_heat=max(1.0, part * signal * schedule.beta_heat),
        merge_after=iterations // 2,
        average_after=iterations // 2,
    )


def growth_schedule(
    thinning: int, topics: int, tokens: int, words: int, beta: float, signal: float = 1.0
) -> Schedule:
    """A later stage. Beta is raised again, or words would keep the topics that the sample gave."""
    per_topic = tokens / thinning / topics
    fewest, most = _GROWTH_SWEEPS
    iterations = min(
        most, max(fewest, round(most * math.sqrt(_TOKENS_PER_TOPIC / signal / per_topic)))
    )
    return Schedule(
        iterations,
        thinning,
        beta_heat=max(1.0, signal * per_topic / words / beta),
        cool_after=iterations * 3 // 4,
        average_after=iterations * 2 // 3,
    )
