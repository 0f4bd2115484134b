"""lda-spark on the benchmark's tokens, through the same loop as the commands."""

import numpy as np

from benchmarks.quality import Topics
from benchmarks.tokens import Tokens
from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import offsets_of, run_sums
from lda_spark.training.loop import Fit
from lda_spark.training.plan import CorpusSize


def bags_of(tokens: Tokens) -> Bags:
    words = np.concatenate(tokens.training)
    offsets = offsets_of(np.array([len(document) for document in tokens.training]))
    keys = keyed(run_sums(keyed(words.astype(np.uint64), "word"), offsets), "document")
    return Bags(keys, offsets, words)


def size_of(tokens: Tokens) -> CorpusSize:
    return CorpusSize(len(tokens.training), sum(map(len, tokens.training)), tokens.words)


def topics_of(fitted: Fit) -> Topics:
    topics = fitted.topics
    counts = topics.word_topic.dense(np.arange(topics.word_topic.words), len(topics))
    return Topics.from_counts(counts, topics.alpha, topics.beta)
