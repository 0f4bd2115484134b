"""Results that change only on purpose. A change here needs its line in the changelog."""

import pytest

import lda_spark
from tests.corpora import drawn_documents

MODEL_IDS = {"exact": "6f4ca1be2289aff0", "dense": "38acfa2ebaeaa65f", "sparse": "768c38d5528e6d47"}


@pytest.mark.parametrize("kernel", MODEL_IDS)
def test_a_seeded_training_gives_its_model(kernel):
    drawn = drawn_documents(documents=600, topics=6, words=400, length=50, beta=0.1)
    documents = [[f"w{word}" for word in words] for words in drawn]
    model = lda_spark.train(documents, topics=6, iterations=40, seed=7, sampler=kernel)
    assert model.model_id == MODEL_IDS[kernel]
