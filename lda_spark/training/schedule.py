"""What happens in which iteration: the merge start, annealing, learning and averaging."""

import math
from dataclasses import dataclass

from lda_spark.sampling.layout import padded

_MAX_SAMPLES = 16
_MAX_TOPICS_TO_MERGE = 500
_SCORES_PER_RUN = 6


@dataclass(frozen=True)
class Schedule:
    """Iterations count from 1."""

    iterations: int

    spare_topics: int = 0
    merge_after: int = 0
    """Up to this iteration there are spare topics. Then the closest topics are merged."""

    heat: float = 1.0
    cool_after: int = 0
    """Beta starts `heat` times too high, and has its own value after this iteration."""

    average_after: int = 0
    """The model is the mean of the counts after this iteration."""

    def beta_factor(self, iteration: int) -> float:
        if iteration > self.cool_after:
            return 1.0
        left = min(1.0, (self.cool_after - iteration) / max(1, self.cool_after - self.merge_after))
        # Nearly geometric, but without a power function, whose last bit depends on the CPU.
        root = 1 + (math.sqrt(math.sqrt(self.heat)) - 1) * left
        return (root * root) * (root * root)

    def learns_alpha(self, iteration: int) -> bool:
        return iteration > self.merge_after and iteration % 5 == 0

    def learns_beta(self, iteration: int) -> bool:
        return iteration > self.cool_after and iteration % 5 == 0

    def averages(self, iteration: int) -> bool:
        spacing = -(-(self.iterations - self.average_after) // _MAX_SAMPLES)
        return iteration > self.average_after and (self.iterations - iteration) % spacing == 0

    def scores(self, iteration: int) -> bool:
        return (self.iterations - iteration) % max(10, self.iterations // _SCORES_PER_RUN) == 0


def default_schedule(iterations: int, topics: int, words: int, tokens: int) -> Schedule:
    merge_after = iterations * 3 // 10 if 1 < topics <= _MAX_TOPICS_TO_MERGE else 0
    # Topics up to a whole number of vectors cost nothing.
    spare = min(padded(topics + max(3, min(topics // 2, 10))) - topics, max(3, topics))
    return Schedule(
        iterations,
        spare_topics=spare if merge_after else 0,
        merge_after=merge_after,
        heat=min(10.0, max(3.0, 15 * tokens / (words * topics))),
        cool_after=iterations * 6 // 10,
        average_after=iterations * 7 // 10,
    )
