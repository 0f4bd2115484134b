"""An update in numbers: the old counts fade, guide the sampling of a batch, and absorb it."""

import math
from dataclasses import dataclass, replace
from decimal import Context, Decimal

import numpy as np

from lda_spark.arrays.layout import Array, owners_of
from lda_spark.model.topics import Topics
from lda_spark.sampling.counts import Counts, weighted_sum
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.settings.updating import HalfLife
from lda_spark.training.plan import CorpusSize, Plan, make_plan
from lda_spark.training.schedule import Schedule, with_hot_beta

AUTO_HALF_LIFE = 5
_MOST_LOST, _LEAST_KEPT = 4, 0.25
"""With auto, in multiples of the batch and of the first training."""

GUIDANCE = 0.5
"""The old counts' weight while sampling. At full weight they hold the topics still."""

_FORGOTTEN = 0.01
"""A count that fades below this is dropped, so that the model's size doesn't follow its age."""

_MOST_CREDITED = 8
"""A new word's earlier tokens count for at most so many times those that show their topics."""


@dataclass(frozen=True, eq=False)
class Update:
    faded: Topics
    """The old topics in the new vocabulary, then the new topics, which are empty."""

    word_counts: Array
    """Of the batch."""

    credits: Array
    """For each new word, the tokens that it had while it waited, as a multiple of the batch's."""

    @staticmethod
    def of(
        old: Topics,
        word_ids: Array,
        word_counts: Array,
        all_counts: Array,
        decay: float,
        new_topics: int,
    ) -> Update:
        """`word_ids` has each old word's new id, or -1. `all_counts` are of all the batches."""
        offsets, topics, values = old.word_topic
        words, values = word_ids[owners_of(offsets)], values * decay
        kept = (words >= 0) & (values >= _FORGOTTEN)
        counts = Counts.of_cells(words[kept], topics[kept], values[kept], len(word_counts))
        alpha = np.append(old.alpha, np.full(new_topics, np.median(old.alpha)))
        faded, known = Topics(counts, alpha, old.beta), word_ids[word_ids >= 0]

        # The tokens that waited fade as much as the known words' have.
        earlier = all_counts - word_counts
        weight = min(1.0, math.fsum(faded.totals) / max(1, int(earlier[known].sum())))
        earlier[known] = 0
        credits = np.minimum(weight * earlier / np.maximum(word_counts, 1), _MOST_CREDITED)
        return Update(faded, word_counts, credits)

    def plan(self, iterations: int | None, seed: int, size: CorpusSize) -> Plan:
        """The priors stay as they are: a batch alone would be a poor guide to them."""
        # The exact sampler's cost follows the whole model, however small the batch.
        sampler = SamplerSettings(iterations=iterations, seed=seed, sampler="fast")
        plan = make_plan(ModelSettings(topics=len(self.faded)), sampler, size)
        iterations = iterations or plan.schedule.iterations * 2 // 3
        return replace(
            plan,
            alpha=self.faded.alpha,
            beta=self.faded.beta,
            learn_alpha=False,
            learn_beta=False,
            # The old topics are the start, so a little heat is enough, and no spare topics.
            schedule=Schedule(
                iterations,
                plan.schedule.thinning,
                merge_after=iterations * 3 // 20,
                alpha_heat=4,
                beta_heat=10,
                cool_after=iterations * 9 // 20,
                average_after=iterations // 2,
            ),
            later=tuple(with_hot_beta(each, plan.beta, self.faded.beta) for each in plan.later),
            prior=self._guide(),
        )

    def absorb(self, batch: Topics) -> Topics:
        """A new word's earlier tokens were never sampled, so they follow those of the batch."""
        counts = batch.word_topic
        credited = counts.values * (1 + self.credits[owners_of(counts.offsets)])
        parts = [(self.faded.word_topic, 1.0), (counts._replace(values=credited), 1.0)]
        return replace(self.faded, word_topic=weighted_sum(parts, len(self.faded)))

    def _guide(self) -> Counts:
        """Words that the batch lacks matter only to the totals, so they share one row."""
        counts, is_absent = self.faded.word_topic, self.word_counts == 0
        words = owners_of(counts.offsets)
        lumped = np.where(is_absent[words], is_absent.argmax(), words)
        guide = Counts.of_cells(lumped, counts.topics, counts.values, counts.words)
        return weighted_sum([(guide, GUIDANCE)], len(self.faded))


def decay_of(half_life: HalfLife, old: Topics, new_tokens: int, first_tokens: int) -> float:
    """The factor on the old counts. `first_tokens` is the size of the first training."""
    if half_life == "none":
        return 1.0
    updates = AUTO_HALF_LIFE if half_life == "auto" else half_life
    # Decimal's power is integer arithmetic, and so has the same bits on every CPU.
    decay = float(Context(prec=20).power(Decimal("0.5"), Decimal(min(1 / updates, 1000))))
    if half_life != "auto":
        return decay
    # Small batches must not wear a large model away.
    old_tokens = math.fsum(old.totals)
    least = max(old_tokens - _MOST_LOST * new_tokens, _LEAST_KEPT * first_tokens - new_tokens)
    return min(1.0, max(decay, least / old_tokens))
