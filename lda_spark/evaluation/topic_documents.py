"""Which topics occur in which documents of a sample: the tree's evidence of what goes together."""

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import offsets_of
from lda_spark.model.similarity import TopWordCounts
from lda_spark.model.topics import Topics
from lda_spark.sampling.inference import infer_weights

_SAMPLE_TOKENS = 250_000
_MAX_WORK = 100_000_000
"""Tokens times topics."""

_LEAST_WEIGHT = 0.02


def tree_sample(bags: Bags, corpus_tokens: int, topics: int) -> Bags:
    """These documents' part in the sample of a corpus."""
    share = min(_SAMPLE_TOKENS, _MAX_WORK / topics) / max(1, corpus_tokens)
    return bags.take((fractions(keyed(bags.keys, "tree")) < share) & (bags.lengths > 0))


def documents_by_topic(sample: Bags, topics: Topics) -> list[TopWordCounts]:
    """For each topic, the numbers of its documents and its weights there. Copies count once."""
    sample = sample.take(np.unique(sample.keys, return_index=True)[1])
    # What the prior gives every document says nothing of which topics go together.
    of_prior = topics.alpha / (sample.lengths[:, None] + np.cumsum(topics.alpha)[-1])
    weights = (infer_weights(sample, topics.phi) - of_prior).T
    owners, documents = np.nonzero(weights >= _LEAST_WEIGHT)
    cuts = offsets_of(np.bincount(owners, minlength=len(topics)))[1:-1]
    parts = np.split(documents, cuts), np.split(weights[owners, documents], cuts)
    return list(zip(*parts, strict=True))
