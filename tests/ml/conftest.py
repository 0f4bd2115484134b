import pytest

from lda_spark.ml import LDA
from tests.corpora import drawn_documents
from tests.ml.vectors import TOPICS, WORDS, vectors_of


@pytest.fixture(scope="session")
def documents():
    return drawn_documents(520, TOPICS, WORDS, 30)


@pytest.fixture(scope="session")
def vectors(spark, documents):
    frame = vectors_of(spark, documents).coalesce(1).cache()
    yield frame
    frame.unpersist()


@pytest.fixture(scope="session")
def model(vectors):
    return LDA(k=TOPICS, iterations=60).fit(vectors)
