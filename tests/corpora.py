"""Small corpora for tests, drawn from the model."""

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import offsets_of, run_sums
from lda_spark.model.generation import Process
from lda_spark.settings.generation import GenerateSettings
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import fit
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.threads import ThreadShards


def bags_of(documents):
    """From lists of word ids."""
    words = np.array([word for document in documents for word in document], np.int32)
    offsets = offsets_of(np.array([len(document) for document in documents], np.int64))
    return Bags(keyed(run_sums(keyed(words.astype(np.uint64), "word"), offsets), 0), offsets, words)


def drawn_documents(documents=300, topics=5, words=200, length=30, **settings):
    """Lists of word ids."""
    shape = {"documents": documents, "topics": topics, "words": words, "length": length}
    offsets, ids = Process.draw(GenerateSettings(**shape, **settings)).word_ids(0)
    return [part.tolist() for part in np.split(ids, offsets[1:-1])]


def size_of(bags, words):
    return CorpusSize(len(bags), len(bags.words), words)


def dense(counts, topics):
    return counts.dense(np.arange(counts.words), topics)


def fitted_topics(documents, words, **settings):
    bags = bags_of(documents)
    groups = ModelSettings.pick(settings), SamplerSettings.pick(settings)
    plan = make_plan(*groups, size_of(bags, words))
    with ThreadShards(bags, words, 1, serial=plan.kernel == "exact") as shards:
        return fit(shards, plan).topics
