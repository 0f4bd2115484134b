"""The fitted stage, and how it is saved."""

import math
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyspark import ml
from pyspark.ml.linalg import DenseMatrix, DenseVector
from pyspark.ml.util import (
    DefaultParamsReader,
    DefaultParamsWriter,
    MLReadable,
    MLReader,
    MLWritable,
    MLWriter,
)
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lda_spark.errors import UserError
from lda_spark.ml.columns import UNPACKED, held_out_scores, topic_distribution, with_unpacked
from lda_spark.ml.evaluator import log_perplexity
from lda_spark.ml.params import LDAParams
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.runs.job import Job
from lda_spark.workflows.loading import load_model
from lda_spark.workflows.saving import save_model


class LDAModel(ml.Model, LDAParams, MLReadable["LDAModel"], MLWritable):
    """What `LDA.fit` returns, in place of MLlib's `LocalLDAModel` and `DistributedLDAModel`."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._topics = model, model.topics

    def __repr__(self) -> str:
        return f"LDAModel: uid={self.uid}, k={len(self._topics)}, numFeatures={self.vocabSize()}"

    def _transform(self, dataset: DataFrame) -> DataFrame:
        rows, vector = with_unpacked(dataset, self.getFeaturesCol()), F.col(UNPACKED)
        distribution, held_out = self.getTopicDistributionCol(), self.getHeldOutCol()
        for name in (distribution, held_out):
            if name.lower() in map(str.lower, dataset.columns):
                raise UserError(f"The column {name!r} already exists. Drop it or rename it.")
        added = []
        if distribution:
            width = {"ml_attr": {"num_attrs": len(self._topics)}}
            weights = topic_distribution(vector, self._topics)
            added.append(weights.alias(distribution, metadata=width))
        if held_out:
            added.append(held_out_scores(vector, self._topics).alias(held_out))
        return rows.select("*", *added).drop(UNPACKED)

    def vocabSize(self) -> int:
        return self._topics.word_topic.words

    def estimatedDocConcentration(self) -> DenseVector:
        return DenseVector(self._topics.alpha.copy())

    def estimatedTopicConcentration(self) -> float:
        return self._topics.beta

    def topicsMatrix(self) -> DenseMatrix:
        """Words x topics: the counts plus beta. As in MLlib, a column doesn't sum to 1."""
        words, topics = self.vocabSize(), len(self._topics)
        counts = self._topics.word_topic.dense(np.arange(words), topics) + self._topics.beta
        return DenseMatrix(words, topics, counts.ravel("F"))

    def describeTopics(self, maxTermsPerTopic: int = 10) -> DataFrame:
        """`topic`, `termIndices` and `termWeights`, the most probable words first."""
        if maxTermsPerTopic < 1:
            raise UserError("maxTermsPerTopic must be at least 1.")
        terms, indices, weights = min(maxTermsPerTopic, self.vocabSize()), [], []
        for topic, (words, counts) in enumerate(self._topics.tops(terms)):
            unseen = np.setdiff1d(np.arange(terms), words)[: terms - len(words)]
            counts = np.append(counts, np.zeros(len(unseen)))
            indices.append(np.append(words, unseen).astype(np.int32))
            weights.append(self._topics.probabilities(counts, np.array(topic)))
        numbers = np.arange(len(indices), dtype=np.int32)
        table = pa.table({"topic": numbers, "termIndices": indices, "termWeights": weights})
        with Job({}, spark=SparkSession.active()) as job:
            frame: DataFrame = job.engines.for_caller(job.engines.engine().from_arrow(table))
        return frame

    def logPerplexity(self, dataset: DataFrame) -> float:
        """The log of the perplexity by document completion. Lower is better."""
        return self._log_perplexity_and_tokens(dataset)[0]

    def logLikelihood(self, dataset: DataFrame) -> float:
        """`-logPerplexity` times the number of tokens, as in MLlib."""
        per_token, tokens = self._log_perplexity_and_tokens(dataset)
        return -per_token * tokens

    def trainingLogLikelihood(self) -> float:
        """log p(words, assignments) at the last sweep."""
        return float(self._model.tables["history"]["log_likelihood"][-1].as_py())

    def logPrior(self) -> float:
        """The log density of the topics under their Dirichlet prior."""
        topics, words, beta = self._topics, self.vocabSize(), self._topics.beta
        log_floors = np.log(topics.probabilities(np.zeros(len(topics))))
        log_phi = words * math.fsum(log_floors) + math.fsum(
            np.log1p(topics.word_topic.values / beta)
        )
        constant = math.lgamma(words * beta) - words * math.lgamma(beta)
        return len(topics) * constant + (beta - 1) * log_phi

    def isDistributed(self) -> bool:
        return False

    def toLocal(self) -> LDAModel:
        return self

    def getCheckpointFiles(self) -> list[str]:
        return []

    def write(self) -> MLWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[LDAModel]:
        return _Reader()

    def _log_perplexity_and_tokens(self, dataset: DataFrame) -> tuple[float, float]:
        rows, vector = with_unpacked(dataset, self.getFeaturesCol()), F.col(UNPACKED)
        length = F.aggregate(vector["values"], F.lit(0.0), lambda total, count: total + count)
        rows = rows.select(held_out_scores(vector, self._topics), length).toDF("scores", "length")
        return log_perplexity(rows, rows["scores"], F.sum("length"))


class _Writer(DefaultParamsWriter):
    """The parameters as any stage's, and the topics beside them in `data`."""

    instance: LDAModel

    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        model = self.instance._model
        manifest = Manifest(fingerprint=model.model_id)
        save_model(replace(model, manifest=manifest), f"{path}/data", spark=self.sparkSession)


class _Reader(MLReader[LDAModel]):
    def load(self, path: str) -> LDAModel:
        metadata = DefaultParamsReader.loadMetadata(path, self.sparkSession)
        if metadata["class"] != f"{LDAModel.__module__}.{LDAModel.__name__}":
            raise UserError(
                f"{path} holds a {metadata['class']}, not a model of lda_spark.ml. "
                "Load it with that class, or fit it again with lda_spark.ml.LDA."
            )
        model = LDAModel(load_model(f"{path}/data", self.sparkSession))._resetUid(metadata["uid"])
        DefaultParamsReader.getAndSetParams(model, metadata)
        return model
