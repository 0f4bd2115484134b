"""Every move of the search for K, and an edit that settles, as tasks on each kind of Spark."""

import numpy as np

import lda_spark
from lda_spark.runs import settling
from lda_spark.training import search
from tests.corpora import drawn_documents
from tests.engines.conftest import on_spark  # noqa: F401

DRAWN = drawn_documents(documents=600, topics=4, words=300, length=40, beta=0.05)
DOCUMENTS = [[f"w{word}" for word in words] for words in DRAWN]


def test_the_search_and_an_edit_give_the_embedded_models(on_spark, monkeypatch):  # noqa: F811
    monkeypatch.setattr(search, "_FEWEST_SWEEPS_TO_SPLIT", 1)
    monkeypatch.setattr(settling, "_SWEEPS", 3)
    expected = lda_spark.train(DOCUMENTS, iterations=20, engine="embedded")
    assert set(np.sign(np.diff(expected.table("history")["topics"]))) == {-1, 0, 1}
    assert lda_spark.train(DOCUMENTS, iterations=20, **on_spark).model_id == expected.model_id
    edits = (
        lda_spark.edit(expected, DOCUMENTS, split=0, drop=1, **engine).model_id
        for engine in ({"engine": "embedded"}, on_spark)
    )
    assert len(set(edits)) == 1
