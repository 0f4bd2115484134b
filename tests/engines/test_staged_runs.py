"""Default runs of corpora that count as large, since the limits are lowered."""

import numpy as np
import pytest

import lda_spark
from lda_spark.training import lengths
from tests.corpora import drawn_documents

DRAWN = drawn_documents(documents=1200, topics=4, words=200, length=100, beta=0.05)
DOCUMENTS = [[f"w{word}" for word in words] for words in DRAWN]
TOKENS = sum(map(len, DOCUMENTS))


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    limits = {"_TOKENS_PER_TOPIC": 3000, "_DOCUMENTS_PER_TOPIC": 1, "_LEAST_TOKENS": 1}
    limits |= {"_SHORTEST": 30, "_FREE_WORK": 0, "_GROWTH_SWEEPS": (3, 3)}
    for name, value in limits.items():
        monkeypatch.setattr(lengths, name, value)


def samples_of(model):
    return sorted(set(model.tables["history"]["sampled"].to_pylist()))


def test_stages_on_the_driver_and_in_tasks_give_the_embedded_model(on_spark):
    expected = lda_spark.train(DOCUMENTS, topics=4, engine="embedded")
    assert samples_of(expected) == pytest.approx([1 / 9, 1 / 3, 1], rel=0.25)
    model = lda_spark.train(DOCUMENTS, topics=4, **on_spark | {"partitions": 4})
    assert model.model_id == expected.model_id


def test_an_update_in_stages_learns_every_token_and_keeps_the_topics():
    old = lda_spark.train(DOCUMENTS[:200], topics=4, iterations=60, min_df=1, engine="embedded")
    new = lda_spark.update(old, DOCUMENTS[200:], half_life="none", engine="embedded")
    assert len(samples_of(new)) > 1
    assert new.topics.totals.sum() == pytest.approx(TOKENS)
    words = new.vocabulary.ids_of(old.vocabulary.table["word"])
    roots = np.sqrt(old.topics.phi_rows(np.arange(len(words)))), np.sqrt(new.topics.phi_rows(words))
    assert np.einsum("wk,wk->k", *roots).min() > 0.95


def test_seed_words_keep_their_topic_through_both_merges():
    plain = lda_spark.train(DOCUMENTS, topics=4, iterations=60, engine="embedded")
    theme = plain.tables["topics"]["top_words"][3].as_py()[:8]
    model = lda_spark.train(DOCUMENTS, topics=4, seed_words={"one": theme[:3]}, engine="embedded")
    assert len(samples_of(model)) > 1
    assert len(model.topics) == 4
    assert set(theme) <= set(model.tables["topics"]["top_words"][0].as_py())
