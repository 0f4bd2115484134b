"""The course of `--topics auto`: how many topics it starts with, and when it changes them."""

from dataclasses import dataclass

from lda_spark.settings.training import Alpha
from lda_spark.training.schedule import START_PIECE, Schedule

SEARCH_SWEEPS = 190
"""The sweeps that the times below are for. A longer or shorter run is stretched to match."""

_REVIEWS = (25, 28, 31, 34, 37, 40, 43, 64, 67, 70, 91, 94, 97, 100, 103)
_SPLITS = (46, 73)
_TIDYINGS = (118, 139, 140)
_END, _COOL_AFTER, _AVERAGE_AFTER = 105, 118, 140
_FEWEST_SWEEPS_TO_SPLIT = 95

SAMPLED_FOR = 128
"""The first stage has enough documents for so many topics."""

FIRST_ALPHA_SUM = 2.0
_FIRST_TOPICS = (16, 256)
_TOKENS_PER_FIRST_TOPIC = 2500
_HOT_BETA, _HOTTEST_BETA = 0.08, 0.5
"""Of the mean count. More heat would even out the topics' sizes, and lose the small ones."""

_LEAST_HOT_MASS = 8
"""A word's hot beta over all topics. With less, rare words tie unrelated texts into one topic."""


@dataclass(frozen=True)
class Search:
    reviews: tuple[int, ...]
    splits: tuple[int, ...]
    tidyings: tuple[int, ...]
    """The iterations that begin with these moves."""

    alpha: Alpha
    """The setting that takes over from the search's own weights, once K is known."""

    documents: int
    tokens: int
    """Of the whole corpus, for planning the later stages once K is known."""

    @staticmethod
    def of(iterations: int, alpha: Alpha, documents: int, tokens: int) -> Search:
        moves = (_SPLITS, _TIDYINGS) if iterations >= _FEWEST_SWEEPS_TO_SPLIT else ((), ())
        reviews, splits, tidyings = (_stretched(each, iterations) for each in (_REVIEWS, *moves))
        return Search(reviews, splits, tidyings, alpha, documents, tokens)

    def follows_last_split(self, iteration: int) -> bool:
        """Whether this is the review that shows what limits K."""
        return bool(self.splits) and iteration == min(
            r for r in self.reviews if r > self.splits[-1]
        )


def first_topics(documents: int, tokens: int) -> int:
    """Well above any K that is likely, so that even a small theme has a topic to itself."""
    fewest, most = _FIRST_TOPICS
    return max(1, min(most, max(fewest, tokens // _TOKENS_PER_FIRST_TOPIC), documents // 2))


def hot_beta(topics: int, tokens_per_word: float, signal: float) -> float:
    least = min(_LEAST_HOT_MASS, _HOTTEST_BETA * tokens_per_word) * signal
    return max(_HOT_BETA * tokens_per_word, least) / topics


def search_schedule(iterations: int, thinning: int, beta_heat: float) -> Schedule:
    return Schedule(
        iterations,
        thinning,
        start_piece=START_PIECE,
        merge_after=_END * iterations // SEARCH_SWEEPS,
        beta_heat=max(1.0, beta_heat),
        cool_after=_COOL_AFTER * iterations // SEARCH_SWEEPS,
        average_after=_AVERAGE_AFTER * iterations // SEARCH_SWEEPS,
    )


def _stretched(times: tuple[int, ...], iterations: int) -> tuple[int, ...]:
    return tuple(sorted({time * iterations // SEARCH_SWEEPS for time in times} - {0, 1}))
