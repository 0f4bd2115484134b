"""How long a default run is, and on which samples. It follows from the corpus and K alone.

Topics form as well on a large sample as on everything. The other documents then only refine them,
which takes the fewer sweeps the more tokens a topic has.
"""

import math
from dataclasses import replace

from lda_spark.training.schedule import Schedule

LONGEST = 300
_SHORTEST = 110
_FREE_WORK = 45_000_000
"""Tokens times sweeps that take well under a second."""

_TOKENS_PER_TOPIC, _DOCUMENTS_PER_TOPIC, _LEAST_TOKENS = 40_000, 200, 1_000_000
"""The least of a first sample. Topics that formed on a much smaller one never recover."""

_LONG_DOCUMENT, _WEAKEST_SIGNAL = 100, 0.25
_MOST_GROWTH = 6
_GROWTH_SWEEPS = (6, 40)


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


def burn_in(tokens: int, signal: float) -> int:
    """The first stage's sweeps, over so many tokens."""
    return min(LONGEST, max(round(_SHORTEST / math.sqrt(signal)), _FREE_WORK // max(1, tokens)))


def hastened(schedule: Schedule, signal: float) -> Schedule:
    """With few sweeps to recover in, less heat does better, and so does a longer average."""
    return replace(
        schedule,
        alpha_heat=max(1.0, 0.6 * schedule.alpha_heat) * signal,
        beta_heat=max(1.0, 0.3 * schedule.beta_heat),
        average_after=schedule.iterations // 2,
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
