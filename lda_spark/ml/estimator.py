"""The estimator: count vectors into the training loop."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark.ml import Estimator
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame

from lda_spark.corpus.prepare import Corpus
from lda_spark.errors import UserError, user_errors
from lda_spark.ml.count_vectors import NO_SIZE, bags_with_words, tally, vector_fields
from lda_spark.ml.model import LDAModel
from lda_spark.ml.params import LDAParams, setter, translate
from lda_spark.model.model import Model
from lda_spark.model.vocabulary import FILTERED_SCHEMA, Vocabulary
from lda_spark.runs.fitting import fit_corpus
from lda_spark.runs.job import Job
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import MAX_VOCABULARY
from lda_spark.text.recipe import TextRecipe
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.scores import is_still_improving

_NO_WORDS = "There is nothing to train on: no vector has a count above zero."


class LDA(Estimator[LDAModel], LDAParams, DefaultParamsReadable["LDA"], DefaultParamsWritable):
    """LDA by collapsed Gibbs sampling, in place of `pyspark.ml.clustering.LDA`.

    It takes that class's parameters, and `iterations`, `partitions` and `heldOutCol`.
    `explainParams()` lists them.
    """

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self.setParams(**params)

    def setParams(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in (param.name for param in self.params):
                raise TypeError(f"LDA has no parameter named {name}.")
            setter(name)(self, value)
        return self

    setK = setter("k")
    setMaxIter = setter("maxIter")
    setDocConcentration = setter("docConcentration")
    setTopicConcentration = setter("topicConcentration")
    setOptimizeDocConcentration = setter("optimizeDocConcentration")
    setIterations = setter("iterations")
    setPartitions = setter("partitions")
    setOptimizer = setter("optimizer")
    setLearningOffset = setter("learningOffset")
    setLearningDecay = setter("learningDecay")
    setSubsamplingRate = setter("subsamplingRate")
    setCheckpointInterval = setter("checkpointInterval")
    setKeepLastCheckpoint = setter("keepLastCheckpoint")

    def _fit(self, dataset: DataFrame) -> LDAModel:
        wanted = translate(self)
        with user_errors(), _corpus_of(dataset, self.getFeaturesCol()) as corpus:
            plan = make_plan(wanted.model, wanted.sampler, corpus.size)
            if self.given("optimizeDocConcentration"):
                plan = replace(plan, learn_alpha=True)
            fitted = fit_corpus(corpus, plan, wanted.run)
        remarks = wanted.remarks
        if is_still_improving(fitted.history, corpus.size.tokens):
            sweeps = len(fitted.history)
            remarks.append(
                f"The model was still improving after {sweeps} sweeps: raise iterations."
            )
        if remarks:
            warnings.warn(" ".join(remarks), stacklevel=3)
        model = Model(fitted.topics, corpus.vocabulary, {"history": fitted.history})
        return self._copyValues(LDAModel(model)._resetUid(self.uid))


@contextmanager
def _corpus_of(dataset: DataFrame, column: str) -> Iterator[Corpus]:
    """A vector's index is its word's id, and also its spelling."""
    vectors = dataset.select(vector_fields(dataset, column))
    first = vectors.select("size").where(vectors["size"] != NO_SIZE).head()
    if first is None:
        raise UserError(_NO_WORDS)
    if (words := first[0]) > MAX_VOCABULARY:
        raise UserError(f"The vectors have {words:,} entries, and the limit is {MAX_VOCABULARY:,}.")
    with Job({}, vectors) as job:
        rows = job.rows(ColumnSettings())
        with rows.batches().map_partitions(partial(bags_with_words, words)).cached() as bags:
            tallied = bags.map(partial(tally, words)).reduce(np.add, np.zeros(words + 1, np.int64))
            counts, documents = tallied[:-1], int(tallied[-1])
            if not documents:
                raise UserError(_NO_WORDS)
            ids, recipe = pa.array(np.arange(words, dtype=np.int32)), TextRecipe.for_tokens()
            table = pa.table({"word_id": ids, "word": ids.cast(pa.string()), "count": counts})
            vocabulary = Vocabulary(table, FILTERED_SCHEMA.empty_table(), recipe)
            size = CorpusSize(documents, int(counts.sum()), words)
            # There is no snapshot that a fingerprint would have to match.
            yield Corpus(rows.engine, vocabulary, bags, counts, size, fingerprint="")
