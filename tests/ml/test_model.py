import math

import numpy as np
import pytest
from pyspark.ml import Pipeline, PipelineModel, clustering
from pyspark.ml.linalg import Vectors
from pyspark.ml.tuning import CrossValidator, ParamGridBuilder
from scipy import stats

from lda_spark import UserError
from lda_spark.arrays.bags import Bags
from lda_spark.ml import LDA, LDAModel, PerplexityEvaluator
from lda_spark.model.perplexity import completion
from lda_spark.sampling.inference import infer_weights
from tests.corpora import bags_of
from tests.ml.vectors import TOPICS, WORDS


@pytest.fixture(scope="module")
def phi(model):
    matrix = model.topicsMatrix().toArray()
    return matrix / matrix.sum(axis=0)


def test_transform_adds_the_weights_and_keeps_the_rest(spark, model, vectors, documents, tmp_path):
    # From a columnar scan, which Spark treats differently.
    vectors.write.parquet(f"{tmp_path}/vectors")
    rows = model.transform(spark.read.parquet(f"{tmp_path}/vectors")).collect()
    assert rows[0].__fields__ == ["id", "features", "topicDistribution"]
    assert [row[:2] for row in rows] == [tuple(row) for row in vectors.collect()]
    expected = infer_weights(bags_of(documents), model._topics.phi)
    assert np.array_equal([row.topicDistribution.toArray() for row in rows], expected)


def test_empty_and_null_documents_get_zeros_and_arrays_are_vectors(spark, model):
    rows = [([0.0] * WORDS,), (None,), ([1.0] * WORDS,)]
    frame = spark.createDataFrame(rows, "features array<float>")
    sums = [sum(row.topicDistribution) for row in model.transform(frame).collect()]
    assert sums == [0, 0, pytest.approx(1)]


def test_transform_replaces_no_column(model, vectors):
    with pytest.raises(UserError, match="already exists"):
        model.transform(model.transform(vectors))


def test_topics_are_described_by_their_most_probable_words(model, phi):
    described = model.describeTopics(WORDS + 5)
    assert described.dtypes == [
        ("topic", "int"),
        ("termIndices", "array<int>"),
        ("termWeights", "array<double>"),
    ]
    rows = described.collect()
    assert [row.topic for row in rows] == list(range(TOPICS))
    for topic, indices, weights in rows:
        assert indices == np.argsort(-phi[:, topic], kind="stable").tolist()
        np.testing.assert_allclose(weights, phi[indices, topic])


def test_scores_are_by_document_completion_on_any_partitioning(model, vectors, documents):
    bags = bags_of(documents)
    expected = completion(Bags.keyed_by_ids(bags.offsets, bags.words), model._topics).perplexity
    log_perplexity = model.logPerplexity(vectors)
    assert math.exp(log_perplexity) == pytest.approx(expected, rel=1e-10)
    assert model.logLikelihood(vectors.repartition(3)) == -log_perplexity * len(bags.words)


def test_the_prior_and_the_training_likelihood(model, phi, documents):
    prior = stats.dirichlet(np.full(WORDS, model.estimatedTopicConcentration()))
    assert model.logPrior() == pytest.approx(prior.logpdf(phi).sum())
    assert -math.log(WORDS) < model.trainingLogLikelihood() / sum(map(len, documents)) < 0


def test_vectors_of_another_vocabulary_are_refused(spark, model):
    with pytest.raises(UserError, match="2 entries where 100"):
        model.logPerplexity(spark.createDataFrame([(Vectors.dense(1, 2),)], ["features"]))


def test_pipelines_are_saved_and_loaded(model, vectors, tmp_path):
    stage = LDA(k=7, docConcentration=[0.3], heldOutCol="scores")
    Pipeline(stages=[stage]).save(f"{tmp_path}/pipeline")
    (loaded,) = Pipeline.load(f"{tmp_path}/pipeline").getStages()
    assert loaded.extractParamMap() == stage.extractParamMap()

    PipelineModel([model]).save(f"{tmp_path}/fitted")
    (loaded,) = PipelineModel.load(f"{tmp_path}/fitted").stages
    assert (loaded.uid, loaded.extractParamMap()) == (model.uid, model.extractParamMap())
    assert loaded.topicsMatrix() == model.topicsMatrix()
    assert loaded.trainingLogLikelihood() == model.trainingLogLikelihood()


def test_a_stage_saved_by_mllib_is_refused(spark, tmp_path):
    clustering.LDA().save(f"{tmp_path}/theirs")
    with pytest.raises(UserError, match=r"org\.apache\.spark"):
        LDAModel.load(f"{tmp_path}/theirs")


def test_cross_validation_prefers_the_true_number_of_topics(vectors):
    stage = LDA(iterations=40, heldOutCol="heldOut")
    grid = ParamGridBuilder().addGrid(stage.k, [2, TOPICS]).build()
    search = CrossValidator(
        estimator=stage,
        estimatorParamMaps=grid,
        evaluator=PerplexityEvaluator(),
        numFolds=2,
        parallelism=2,
        seed=1,
    )
    assert search.fit(vectors).bestModel.getK() == TOPICS


def test_the_evaluator_says_how_to_get_its_column(model, vectors):
    with pytest.raises(UserError, match=r"LDA\(heldOutCol='heldOut'\)"):
        PerplexityEvaluator().evaluate(model.transform(vectors))
