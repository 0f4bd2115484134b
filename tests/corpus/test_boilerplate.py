import json

import numpy as np
import pytest

import lda_spark
from lda_spark.corpus import boilerplate
from lda_spark.workflows.dry_run import dry_run
from tests.corpus.prepared import counts_of, filler, prepare
from tests.themes import THEMES, texts

FOOTER = "This message is confidential: notify the sender, delete every attachment and call Acme."
BANNER = "Subscribe today to receive weekly bulletins, exclusive offers and partner discounts."
CLEAN = texts(THEMES, 15, seed=0)
FLAGS = {"topics": 4, "iterations": 20}


def with_passage(rows, passage, every=3):
    return [f"{row}\n{passage}" if n % every == 0 else row for n, row in enumerate(rows)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boilerplate") / "model"
    lda_spark.train([*with_passage(CLEAN, FOOTER), FOOTER], output=folder, **FLAGS)
    return folder


def test_a_footer_leaves_the_model_as_it_was_and_alone_is_empty(folder):
    model = lda_spark.load_model(folder)
    assert model.model_id == lda_spark.train(CLEAN, **FLAGS).model_id
    assert model.manifest.documents["empty"] == 1
    assert "168 tokens, 12.3% (--keep-boilerplate)" in repr(model)


def test_a_dry_run_says_what_goes():
    report = dry_run(with_passage(CLEAN, FOOTER) * 2, topics=2)
    assert "120 read, 60 copies, 60 used" in report
    assert "40  message confidential notify sender delete attachment call acme\n" in report


def test_scoring_leaves_it_out_too_and_its_words_stay_elsewhere():
    passage = "guitar chord melody piano drum violin tempo choir"
    model = lda_spark.train(with_passage(CLEAN, passage), **FLAGS)
    plain, dirty, alone, apart = model.score(
        ["orbit moon", f"orbit {passage} moon", passage, "guitar piano"]
    )
    assert (plain == dirty).all()
    assert np.isnan(alone).all()
    assert not np.isnan(apart).any()


def test_a_model_holds_no_word_of_it(folder):
    model = lda_spark.load_model(folder)
    tables = [model.table(name).to_pydict() for name in model.table_names]
    stored = json.dumps(tables, default=str) + (folder / "manifest.json").read_text()
    assert "orbit" in stored
    assert "confidential" not in stored


def test_an_update_keeps_the_old_passages_finds_new_ones_and_knows_its_batch_again(folder):
    day = with_passage(with_passage(texts(THEMES, 10, seed=1), BANNER), FOOTER, every=20)
    updated = lda_spark.update(folder, day, iterations=5)
    assert not {"subscribe", "confidential"} & set(updated.vocabulary.words)
    assert len(updated.vocabulary.recipe.boilerplate) > 0
    assert "already learned" in repr(lda_spark.update(updated, day, iterations=5))


@pytest.mark.parametrize(("documents", "stays"), [(9, True), (10, False)])
def test_it_takes_ten_distinct_documents(documents, stays):
    rows = [f"{row} {FOOTER} end{n}" for n, row in enumerate(filler(documents))]
    _, corpus = prepare(rows * 30 + filler(20, seed=1))
    assert ("confidential" in counts_of(corpus)) == stays


def test_a_run_never_spans_two_documents():
    rows = [f"{n}x {row} alpha beta" for n, row in enumerate(filler(20))]
    rows = [row for n, first in enumerate(rows) for row in (first, f"gamma delta eps zeta {n}y")]
    assert not prepare(rows, rows_per_batch=100)[0].recipe.boilerplate


def test_a_short_sign_off_goes_only_where_it_closes_a_document():
    rows = with_passage(filler(60), "Kind regards, Acme Support")
    assert counts_of(prepare([*rows, "Kind regards, Acme Support failed us"])[1])["acme"] == 1


def test_it_stays_if_asked_for_or_if_the_tokens_are_ready_made():
    rows = with_passage(filler(60), FOOTER)
    assert counts_of(prepare(rows, keep_boilerplate=True)[1])["confidential"] == 20
    assert counts_of(prepare([row.split() for row in rows])[1])["notify"] == 20


def test_passages_stay_where_they_are_all_that_most_documents_say():
    sentences = filler(12, words=10_000)
    reading, corpus = prepare([f"{a} {b}" for a in sentences for b in sentences])
    assert corpus.documents["empty"] == 0
    assert any("Repeated passages were kept" in note for note in reading.notes)


def test_word_counts_written_out_as_text_are_no_passage():
    rows = [f"{'ant ' * 4}{'bee ' * 4}{row}" for row in filler(30)]
    assert counts_of(prepare(rows)[1])["ant"] == 120


def test_the_sample_is_bounded_and_the_same_however_the_rows_come(monkeypatch):
    monkeypatch.setattr(boilerplate, "_SAMPLE_DOCUMENTS", 100)
    rows = with_passage(with_passage(filler(600), BANNER, every=50), FOOTER)
    reading, corpus = prepare(rows, rows_per_batch=600)
    assert "subscribe" in counts_of(corpus)
    assert "confidential" not in counts_of(corpus)
    assert prepare(rows[::-1], rows_per_batch=70)[0].recipe == reading.recipe


@pytest.mark.parametrize("command", ["edit", "update"])
def test_a_passage_that_the_model_does_not_know_stays_in_its_doc_topics(command, tmp_path):
    passage = "guitar chord melody piano drum violin tempo choir"
    first, second = (with_passage(texts(THEMES, 15, seed=n), passage, every=10) for n in (0, 1))
    model = lda_spark.update(lda_spark.train(first, **FLAGS), second, iterations=5)
    flags = {"merge": ["0,1"]} if command == "edit" else {}
    new = getattr(lda_spark, command)(model, first + second, output=tmp_path / "m", **flags)
    scored = lda_spark.model_table(tmp_path / "m", "doc_topics").sort_by("id")
    assert scored["weights"].to_pylist() == new.score(first + second).tolist()
