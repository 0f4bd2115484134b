"""What happens in which iteration: the merge start, annealing, momentum, learning and averaging."""

import math
from dataclasses import dataclass, replace

from lda_spark.arrays.layout import Array, padded

_MAX_SAMPLES = 16
_MAX_TOPICS_TO_MERGE = 500
_SCORES_PER_RUN = 6
START_PIECE = 32
SHORT_DOCUMENT = 30
"""Tokens, on average. Such documents say little about alpha, and have no room for a background."""


@dataclass(frozen=True)
class Schedule:
    """Iterations count from 1."""

    iterations: int

    thinning: int = 1
    """The sweeps are over one in so many documents."""

    start_piece: int = 0
    """So many of a document's tokens start in one topic. With 0 each word starts on its own."""

    spare_topics: int = 0
    merge_after: int = 0
    """Up to this iteration there are spare topics. Then the closest topics are merged."""

    is_gradual: bool = False
    """Whether the spare topics are renewed half-way, and then merged in steps."""

    background: float = 0.0
    """The least alpha of the last spare topic, and then of the topic that it is merged into."""

    alpha_heat: float = 1.0
    beta_heat: float = 1.0
    cool_after: int = 0
    """The priors are their heat times too high until the merge, and then fall. After this
    iteration they have their own values, momentum is over, and sweeps follow the plain rule."""

    average_after: int = 0
    """The model is the mean of the counts after this iteration."""

    def factors(self, iteration: int) -> tuple[float, float]:
        """What alpha and beta are multiplied by."""
        left = (self.cool_after - iteration) / max(1, self.cool_after - self.merge_after)
        left = min(1.0, max(0.0, left))
        return _cooled(self.alpha_heat, left), _cooled(self.beta_heat, left)

    def spare_in(self, iteration: int) -> int:
        if iteration > self.merge_after:
            return 0
        is_late = self.is_gradual and iteration > self.merge_after * 9 // 10
        return -(-self.spare_topics // 6) if is_late else self.spare_topics

    def renews(self, iteration: int) -> bool:
        return self.is_gradual and iteration == self.merge_after // 2

    def looks_ahead(self, iteration: int) -> bool:
        """Whether the sweep has momentum. A merge renumbers the cells, and so interrupts it."""
        merges = self.spare_topics > 0 and iteration == self.merge_after + 1
        return iteration <= self.cool_after and not merges

    def learns(self, iteration: int) -> bool:
        spacing = min(5, max(1, (self.iterations - self.cool_after) // 10))
        return iteration > self.cool_after and (self.iterations - iteration) % spacing == 0

    def averages(self, iteration: int) -> bool:
        spacing = -(-(self.iterations - self.average_after) // _MAX_SAMPLES)
        return iteration > self.average_after and (self.iterations - iteration) % spacing == 0

    def scores(self, iteration: int) -> bool:
        """The scores at both ends of the last quarter show whether the run had settled."""
        last_quarter = self.iterations * 3 // 4
        if iteration >= last_quarter:
            return iteration in (last_quarter, self.iterations)
        spacing = max(10, self.iterations // (_SCORES_PER_RUN - 1))
        return (last_quarter - iteration) % spacing == 0


def _cooled(heat: float, left: float) -> float:
    """Nearly `heat ** left`, but without a power function, whose last bit depends on the CPU."""
    root = 1 + (math.sqrt(math.sqrt(heat)) - 1) * left
    return (root * root) * (root * root)


def with_background(schedule: Schedule, length: float) -> Schedule:
    """Offer a topic a share of every document, so that it draws the common words from the rest.

    Only for an alpha that is learned, which afterwards keeps or drops it as the corpus suggests.
    """
    return replace(schedule, background=background_boost(length) / schedule.alpha_heat)


def background_boost(length: float) -> float:
    """The alpha that makes a topic the background of documents of this length."""
    return max(0, length - SHORT_DOCUMENT) / 4


def with_hot_beta(schedule: Schedule, planned_for: float, beta: float) -> Schedule:
    """Rising from another beta to the same hot one."""
    return replace(schedule, beta_heat=max(1.0, schedule.beta_heat * planned_for / beta))


def alpha_heat_for(alpha: Array, length: float) -> float:
    return 0.2 * math.sqrt(length / len(alpha)) * len(alpha) / math.fsum(alpha)


def default_schedule(
    iterations: int, alpha: Array, beta: float, documents: int, tokens: int, words: int
) -> Schedule:
    """A short run does best if it stays hot nearly to its end. A long one can afford to settle."""
    topics = len(alpha)
    cool_after = iterations - max(1, iterations // 7, (iterations - 25) * 2 // 5)
    merge_after = cool_after * 6 // 10
    # Topics up to a whole number of vectors cost nothing.
    spare = min(padded(topics + max(3, topics // 3)) - topics, max(3, topics))
    # Both hot priors follow the mean of the counts that they are added to.
    hot_beta = tokens / (words * topics)
    return Schedule(
        iterations,
        start_piece=START_PIECE,
        spare_topics=spare if merge_after and 1 < topics <= _MAX_TOPICS_TO_MERGE else 0,
        merge_after=merge_after,
        alpha_heat=max(1.0, alpha_heat_for(alpha, tokens / documents)),
        beta_heat=max(1.0, hot_beta / beta),
        cool_after=cool_after,
        average_after=iterations * 3 // 4,
    )
