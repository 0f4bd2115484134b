import numpy as np
import pytest
from pyspark.ml.functions import array_to_vector, vector_to_array
from pyspark.ml.linalg import Vectors
from pyspark.sql import functions as F

from lda_spark import UserError
from lda_spark.ml import LDA
from tests.ml.vectors import TOPICS, WORDS


def test_the_matrix_accounts_for_every_token(model, documents):
    counts = model.topicsMatrix().toArray() - model.estimatedTopicConcentration()
    expected = np.bincount(np.concatenate(documents), minlength=WORDS)
    np.testing.assert_allclose(counts.sum(axis=1), expected, atol=1e-9)


def test_partitions_order_and_vector_kind_leave_the_model_as_it_is(vectors, model):
    dense = vectors.select(array_to_vector(vector_to_array("features")).alias("features"))
    shuffled = dense.repartition(3).sortWithinPartitions(F.rand(1))
    assert LDA(k=TOPICS, iterations=60).fit(shuffled).topicsMatrix() == model.topicsMatrix()


@pytest.mark.filterwarnings("ignore:The model was still improving")
def test_spark_jobs_give_the_same_model_as_threads(vectors):
    stage = LDA(k=TOPICS, iterations=3)
    on_threads, as_jobs = (stage.fit(vectors, {stage.partitions: n}) for n in (1, 2))
    assert on_threads.topicsMatrix() == as_jobs.topicsMatrix()


def test_one_warning_names_all_that_differs(vectors):
    stage = LDA(k=TOPICS, optimizer="em", learningDecay=0.7, iterations=1)
    with pytest.warns(UserWarning, match="no effect.*optimizer, learningDecay.*improving") as seen:
        stage.fit(vectors)
    assert [warning.filename for warning in seen if warning.category is UserWarning] == [__file__]


def test_alpha_is_learned_when_asked(vectors, model):
    learned = LDA(k=TOPICS, iterations=60, optimizeDocConcentration=True).fit(vectors)
    assert len(set(learned.estimatedDocConcentration())) == TOPICS
    assert len(set(model.estimatedDocConcentration())) == 1


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (Vectors.dense(1.0, 0.69), "holds 0.69.*TF-IDF"),
        (Vectors.dense(0.0, 0.0), "nothing to train on"),
        (Vectors.sparse(2**30, {1: 1.0}), "the limit"),
        ("some text", "is string"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(spark, features, message):
    with pytest.raises(UserError, match=message):
        LDA().fit(spark.createDataFrame([(features,)], ["features"]))
