"""What a model, its log and its report give away of a single document."""

import logging
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import dry_run, edit, load_model, save_model, train, update, write_report
from lda_spark.model.model import Model
from lda_spark.store import model_folder, output
from tests.manual import examples_of, run_examples
from tests.themes import THEMES, texts

SECRETS = ("okonkwo", "adaeze", "ac48213377", "zqxjvkwpfy")
LETTER = "orbit rocket " + "adaeze okonkwo moon " * 12 + "ac48213377 zqxjvkwpfy"
QUICK = {"iterations": 10}


def readable(folder):
    """Every file as text, with Parquet unpacked."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return " ".join(
        str(pq.read_table(file).to_pydict()) if file.suffix == ".parquet" else file.read_text()
        for file in files
    )


def leaks(text):
    assert "orbit" in text
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("phrases", [False, True])
def test_a_training_keeps_nothing_of_a_word_from_one_document(phrases, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    documents = [*texts(THEMES, 30, seed=0), LETTER]
    model = train(documents, topics=4, phrases=phrases, output=tmp_path / "model", **QUICK)
    write_report(tmp_path / "model", output=tmp_path / "report.html")
    assert leaks(readable(tmp_path) + caplog.text + dry_run(documents, topics=4)) == []
    assert len(model.table("waiting_words")) == 0
    assert model.table("filtered_words").to_pylist() == [
        {"word": "<rare>", "reason": "min-df", "count": 26, "documents": None}
    ]


@pytest.mark.parametrize(("memory", "waiting"), [(30, 3), (0, 0)])
def test_an_update_keeps_hashes_at_most(memory, waiting, tmp_path):
    first = train(texts(THEMES, 30, seed=0), topics=4, rare_word_memory=memory, **QUICK)
    update(first, [*texts(THEMES, 5, seed=1), LETTER], output=tmp_path / "model", **QUICK)
    assert leaks(readable(tmp_path)) == []
    assert len(load_model(tmp_path / "model").table("waiting_words")) == waiting


def test_an_aligned_retrain_keeps_no_word_of_an_erased_document(tmp_path):
    documents = texts(THEMES, 20, seed=0)
    first = train([*documents, LETTER], topics=4, output=tmp_path / "first", **QUICK)
    assert leaks(readable(tmp_path / "first")) == list(SECRETS)
    made = tmp_path / "made"
    retrain = train(documents, topics=4, align_to=first, output=made / "retrain", **QUICK)
    later = update(made / "retrain", [], output=made / "later")
    write_report(made / "retrain", output=made / "report.html")
    assert leaks(readable(made)) == []
    before, after = (each.table("topic_changes")["origin_similarity"] for each in (retrain, later))
    assert after == before


def test_a_word_that_comes_once_a_day_gets_in(tmp_path):
    train(texts(THEMES, 30, seed=0), topics=4, min_df=3, output=tmp_path / "0", **QUICK)
    for day in (1, 2, 3):
        first, *others = texts(THEMES, 2, seed=day)
        folder = tmp_path / str(day)
        model = update(
            tmp_path / str(day - 1), [f"{first} volcano", *others], output=folder, **QUICK
        )
        assert ("volcano" in readable(folder)) == (day == 3)
    assert "volcano" in model.vocabulary.words


@pytest.fixture
def format_1(tmp_path, monkeypatch):
    """A folder whose `filtered_words` spells the rare words, and which has no `waiting_words`."""
    model = train(texts(THEMES, 30, seed=0), topics=4, min_df=3, **QUICK)
    rows = [{"word": word, "reason": "min-df", "count": 1, "documents": 1} for word in SECRETS]
    rows.append({"word": "volcano", "reason": "min-df", "count": 2, "documents": 2})
    filtered = pa.Table.from_pylist(rows, model.vocabulary.filtered.schema)
    names = [name for name in model.table_names if name != "waiting_words"]
    with monkeypatch.context() as patch:
        patch.setattr(output, "FORMAT_VERSION", 1)
        patch.setattr(Model, "table_names", names)
        patch.setattr(model_folder, "replace", lambda model, **_: model)
        old = replace(model, vocabulary=replace(model.vocabulary, filtered=filtered))
        save_model(old, tmp_path / "old")
    assert leaks(readable(tmp_path / "old")) == list(SECRETS)
    return tmp_path / "old"


def test_nothing_made_of_a_format_1_model_carries_its_rare_words_on(format_1, tmp_path):
    assert len(load_model(format_1).table("filtered_words")) == 5
    made = tmp_path / "made"
    grown = update(format_1, ["volcano orbit rocket"], output=made / "grown", **QUICK)
    unchanged = update(format_1, [], output=made / "unchanged")
    save_model(load_model(format_1), made / "copy")
    edit(format_1, merge=[[0, 1]], output=made / "edited")
    write_report(format_1, output=made / "report.html")
    assert leaks(readable(made) + str(unchanged.table("filtered_words").to_pydict())) == []
    assert "volcano" in grown.vocabulary.words
    assert len(grown.table("waiting_words")) == 0


def test_the_manuals_example_runs(tmp_path):
    model = run_examples(examples_of("privacy.md"), None, tmp_path)["model"]
    assert "<rare>" in model.table("filtered_words")["word"].to_pylist()
