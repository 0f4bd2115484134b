"""What the gate measures on documents. Sums are integers, so any partitioning gives the same."""

import math
from dataclasses import astuple, dataclass

import numpy as np
lazy from scipy.special import stdtrit

from lda_spark.arrays.bags import Bags
from lda_spark.model.perplexity import STEPS_PER_NAT, LogScore, completion_steps
from lda_spark.model.topics import Topics

_CONFIDENCE = 0.99


@dataclass(frozen=True)
class Comparison:
    """Two models' scores on the same documents, and how their difference varies between those."""

    new: LogScore
    old: LogScore
    loss_squares: int
    loss_by_tokens: int
    token_squares: int

    @staticmethod
    def of(bags: Bags, new: Topics, old: Topics) -> Comparison:
        (ours, tokens), (theirs, _) = completion_steps(bags, new), completion_steps(bags, old)
        counts = int(tokens.sum()), int(np.count_nonzero(tokens))
        # Python's integers, since the squares pass 64 bits.
        losses, lengths = (theirs - ours).astype(object), tokens.astype(object)
        return Comparison(
            LogScore(int(ours.sum()), *counts),
            LogScore(int(theirs.sum()), *counts),
            *(int(a @ b) for a, b in ((losses, losses), (losses, lengths), (lengths, lengths))),
        )

    def __add__(self, other: Comparison) -> Comparison:
        return Comparison(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    @property
    def change(self) -> float | None:
        """The ratio of the perplexities, less 1."""
        ours, theirs = self.new.perplexity, self.old.perplexity
        return ours / theirs - 1 if ours and theirs else None

    @property
    def least_change(self) -> float | None:
        """The lower end of a one-sided 99% interval. One document gives none."""
        steps, tokens, documents = astuple(self.new)
        if documents < 2:
            return None
        loss = (self.old.steps - steps) / tokens
        residuals = (
            self.loss_squares - 2 * loss * self.loss_by_tokens + loss**2 * self.token_squares
        )
        error = math.sqrt(max(0, residuals) * documents / (documents - 1)) / tokens
        return math.expm1((loss - stdtrit(documents - 1, _CONFIDENCE) * error) / STEPS_PER_NAT)
