"""lda-spark on the benchmark's tokens, through the same loop as the commands."""

import numpy as np

from benchmarks.quality import Topics
from benchmarks.tokens import Tokens
from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import offsets_of
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import Fit
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.stages import fit_in_stages, thinned
from lda_spark.training.threads import ThreadShards


def bags_of(tokens: Tokens) -> Bags:
    offsets = offsets_of(np.array([len(document) for document in tokens.training]))
    return Bags.keyed_by_ids(offsets, np.concatenate(tokens.training))


def fit_bags(bags: Bags, words: int, threads: int, **settings: object) -> Fit:
    size = CorpusSize(len(bags), len(bags.words), words)
    plan = make_plan(ModelSettings.pick(settings), SamplerSettings.pick(settings), size)

    def open_shards(thinning: int) -> ThreadShards:
        sample = thinned(thinning, plan.seed, bags)
        return ThreadShards(sample, words, threads, serial=plan.kernel == "exact")

    return fit_in_stages(open_shards, plan)


def topics_of(fitted: Fit) -> Topics:
    topics = fitted.topics
    counts = topics.word_topic.dense(np.arange(topics.word_topic.words), len(topics))
    return Topics.from_counts(counts, topics.alpha, topics.beta)
