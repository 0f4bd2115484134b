"""How well topics predict tokens. Sums are integers, so any partitioning gives the same score."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, owners_of, positions_in, run_sums
from lda_spark.arrays.portable import portable_log
from lda_spark.model.topics import Topics
from lda_spark.sampling.inference import infer_weights, token_probabilities

WEIGHTS_PER_BATCH = 4_000_000
STEPS_PER_NAT = 2**24


@dataclass(frozen=True)
class LogScore:
    """The log-probability of some tokens of some documents, in fixed-point `steps`."""

    steps: int = 0
    tokens: int = 0
    documents: int = 0

    @staticmethod
    def of(probabilities: Array, documents: int) -> LogScore:
        return LogScore(int(_steps(probabilities).sum()), len(probabilities), documents)

    def __add__(self, other: LogScore) -> LogScore:
        return LogScore(
            self.steps + other.steps, self.tokens + other.tokens, self.documents + other.documents
        )

    @property
    def log_likelihood(self) -> float:
        return self.steps / STEPS_PER_NAT

    @property
    def perplexity(self) -> float | None:
        """None if no token was scored."""
        return math.exp(-self.log_likelihood / self.tokens) if self.tokens else None


def documents_at_once(topics: Topics) -> int:
    """How many documents' weights to hold in memory."""
    return max(1, WEIGHTS_PER_BATCH // len(topics))


def completion(bags: Bags, topics: Topics) -> LogScore:
    """Document completion: weights from one half of each document, the score from the other."""
    return sum((_predict(*halves(part), topics) for part in _parts(bags, topics)), LogScore())


def completion_by_document(bags: Bags, topics: Topics) -> tuple[Array, Array]:
    """Each document's part of `completion`: its log-likelihood and its scored tokens."""
    steps, tokens = completion_steps(bags, topics)
    return steps / STEPS_PER_NAT, tokens


def completion_steps(bags: Bags, topics: Topics) -> tuple[Array, Array]:
    """`completion_by_document` in integers."""
    parts = [np.empty(0, np.int64)]
    for seen, scored in map(halves, _parts(bags, topics)):
        steps = _steps(token_probabilities(scored, infer_weights(seen, topics.phi), topics.phi))
        parts.append(run_sums(steps, scored.offsets))
    sums = np.zeros(len(bags), np.int64)
    sums[bags.lengths > 0] = np.concatenate(parts)
    return sums, bags.lengths // 2


def halves(bags: Bags) -> tuple[Bags, Bags]:
    """A random split that follows from each document's key. The first half gets an odd token."""
    bags = bags.sorted()
    owners, positions = owners_of(bags.offsets), positions_in(bags.offsets)
    draws = keyed(keyed(bags.keys, "halves")[owners], positions) >> np.uint64(32)
    order = np.argsort(owners << 32 | draws.astype(np.int64), kind="stable")
    shuffled, is_first = Bags(bags.keys, bags.offsets, bags.words[order]), positions % 2 == 0
    return shuffled.keep_tokens(is_first), shuffled.keep_tokens(~is_first)


def _steps(probabilities: Array) -> Array:
    logs = portable_log(probabilities.astype(np.float64))
    return np.rint(logs * STEPS_PER_NAT).astype(np.int64)


def _predict(seen: Bags, scored: Bags, topics: Topics) -> LogScore:
    probabilities = token_probabilities(scored, infer_weights(seen, topics.phi), topics.phi)
    return LogScore.of(probabilities, int(np.count_nonzero(scored.lengths)))


def _parts(bags: Bags, topics: Topics) -> Iterator[Bags]:
    documents, most = np.flatnonzero(bags.lengths), documents_at_once(topics)
    for start in range(0, len(documents), most):
        yield bags.take(documents[start : start + most])
