"""Finding the two themes of a topic, by fitting two topics to its own tokens."""

from functools import partial

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import Corpus
from lda_spark.errors import UserError
from lda_spark.machine import cores
from lda_spark.model.topics import Topics
from lda_spark.sampling.drawing import draw_topics
from lda_spark.sampling.inference import infer_weights
from lda_spark.settings.training import USUAL_ALPHA, ModelSettings, SamplerSettings
from lda_spark.training.loop import fit
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.threads import ThreadShards

_SAMPLE_TOKENS, _LEAST_TOKENS = 300_000, 20
_SWEEPS = 100
_SMOOTHING = 0.01


def first_half(corpus: Corpus, topics: Topics, topic: int, seed: int) -> Array:
    """For each word, the share of its tokens in the topic that go to the larger half."""
    share = _SAMPLE_TOKENS / max(1.0, corpus.size.tokens * topics.shares[topic])
    bags = Bags.join(corpus.training.map(partial(_tokens_of, topics, topic, share, seed)).collect())
    size = CorpusSize(len(bags), len(bags.words), corpus.size.words)
    if size.tokens < _LEAST_TOKENS:
        raise UserError(
            f"--split: --input has too little of topic {topic} to divide it. "
            "Give the documents that the model was trained on."
        )
    sampler = SamplerSettings(iterations=_SWEEPS, seed=seed)
    plan = make_plan(ModelSettings(topics=2, alpha=(USUAL_ALPHA,)), sampler, size)
    with ThreadShards(bags, size.words, cores(), serial=plan.kernel == "exact") as shards:
        halves = fit(shards, plan).topics
    counts = halves.word_topic.dense(np.arange(size.words), 2) + _SMOOTHING * halves.shares
    return counts[:, halves.totals.argmax()] / (counts[:, 0] + counts[:, 1])


def _tokens_of(topics: Topics, topic: int, share: float, seed: int, bags: Bags) -> Bags:
    """Of a sample of the documents. Those without such a token are left out."""
    bags = bags.take(fractions(keyed(bags.keys, "split", seed)) < share).sorted()
    states = keyed(bags.keys, "draw", seed)
    drawn = draw_topics(bags, infer_weights(bags, topics.phi), topics.phi, states)
    own = bags.keep_tokens(drawn == topic)
    return own.take(own.lengths > 0)
