import random

import numpy as np
import pytest

import lda_spark
from lda_spark.model.weighing import votes_of
from lda_spark.runs import fitting
from tests.corpus.prepared import counts_of, filler, prepare
from tests.model.matrices import phi_of, random_matrix, topics_of
from tests.themes import WORDS

COMMON = [f"common{number}" for number in range(8)]
FLAGS = {"topics": 4, "iterations": 100}


def titles(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join(chance.sample(words, 4) + chance.sample(COMMON, 1))
        for words in WORDS.values()
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("short") / "model"
    lda_spark.train(titles(150), output=folder, **FLAGS)
    return folder


def test_votes_equal_their_dense_formula():
    matrix = random_matrix(50, 5)
    chances = phi_of(matrix, 0.01) / phi_of(matrix, 0.01).sum(axis=1, keepdims=True)
    expected = (5 * (chances**2).sum(axis=1) - 1) / 4
    assert votes_of(topics_of(matrix)) == pytest.approx(expected, abs=1e-6)


def test_a_telling_word_outvotes_common_ones_and_a_given_alpha_keeps_the_plain_weights(folder):
    model, plain = lda_spark.load_model(folder), lda_spark.train(titles(150), alpha=0.1, **FLAGS)
    assert model.model_id == plain.model_id
    assert "word_subjects" not in plain.table_names
    alone = [words[0] for words in WORDS.values()]
    padded, subjects = (
        [f"{word} {' '.join(COMMON)}" for word in alone],
        plain.score(alone).argmax(1),
    )
    assert model.score(padded).argmax(axis=1).tolist() == subjects.tolist()
    ours, theirs = (np.abs(each.score(padded) - each.score(alone)).max() for each in (model, plain))
    assert ours < theirs / 3


def test_a_default_run_keeps_the_likeliest_of_three_starts(monkeypatch):
    fits, fit_in_stages = [], fitting.fit_in_stages
    monkeypatch.setattr(
        fitting, "fit_in_stages", lambda *a: fits.append(fit_in_stages(*a)) or fits[-1]
    )
    model = lda_spark.train(titles(130), topics=6)
    scores = {fit.history["log_likelihood"][-1].as_py() for fit in fits}
    assert len(scores) == 3
    assert model.manifest.scores["log_likelihood"] == pytest.approx(max(scores), abs=1)


def test_scoring_gives_what_training_wrote_in_any_order(folder):
    written = lda_spark.model_table(folder, "doc_topics").sort_by("id")["weights"].to_pylist()
    assert np.array_equal(lda_spark.load_model(folder).score(titles(150)), written)
    assert np.array_equal(lda_spark.train(titles(150)[::-1], **FLAGS).score(titles(150)), written)


def test_the_weights_stay_alike_after_a_small_update_or_an_edit(folder):
    model, rows = lda_spark.load_model(folder), titles(5, seed=2)
    before = model.score(rows)
    updated = lda_spark.update(model, titles(3, seed=1), iterations=10)
    assert updated.score(rows) == pytest.approx(before, abs=0.02)
    counted = np.sum(updated.table("word_subjects")["count"])
    assert counted == pytest.approx(updated.topics.totals.sum(), rel=0.01)
    for documents in (None, titles(150)):
        edited = lda_spark.edit(model, documents, merge=[0, 1])
        new_ids = np.array([0, 0, 2, 1])
        assert set(edited.table("word_subjects")["topic"].to_pylist()) == {0, 1, 2}
        assert (edited.score(rows).argmax(axis=1) == new_ids[before.argmax(axis=1)]).all()


def test_texts_of_many_subjects_each_are_not_counted_under_one():
    chance = random.Random(0)
    rows = [
        " ".join(
            f"t{topic}w{n}"
            for topic in chance.sample(range(12), 4)
            for n in chance.sample(range(8), 5)
        )
        for _ in range(600)
    ]
    assert not len(lda_spark.train(rows, topics=12, iterations=40).table("word_subjects"))


def test_short_texts_keep_words_of_two_documents_but_never_of_one():
    rows = [f"{row} pair{n // 2}" for n, row in enumerate(filler(2100, length=4))]
    counts = counts_of(prepare([*rows, "w1 secret"], rows_per_batch=3000)[1])
    assert ("pair7" in counts, "secret" in counts) == (True, False)
    assert "pair7" not in counts_of(prepare(rows, rows_per_batch=3000, min_df=5)[1])
