"""Documents, stop words and seed words as Python values."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lda_spark
from lda_spark import UserError
from tests.themes import THEMES, WORDS, texts

TEXTS = [*texts(THEMES, 15, seed=0), None]
SETTINGS = {"topics": 4, "iterations": 10}
KINDS = {
    "list": (TEXTS, list),
    "tuple": (tuple(TEXTS), list),
    "numpy": (np.array(TEXTS, object), list),
    "records": ([{"text": text} for text in TEXTS], list),
    "pandas": (pd.DataFrame({"text": TEXTS, "mixed": [1, *TEXTS[1:]]}), pd.DataFrame),
    "pandas series": (pd.Series(TEXTS), pd.DataFrame),
    "pandas category": (pd.DataFrame({"text": pd.Categorical(TEXTS)}), pd.DataFrame),
    "polars": (pl.DataFrame({"text": TEXTS}), pl.DataFrame),
    "polars lazy": (pl.LazyFrame({"text": TEXTS}), pl.DataFrame),
    "polars series": (pl.Series(TEXTS), pl.DataFrame),
    "arrow": (pa.table({"text": TEXTS}), pa.Table),
    "arrow column": (pa.chunked_array([TEXTS[:9], TEXTS[9:]]), pa.Table),
}


@pytest.fixture(scope="module")
def model():
    return lda_spark.train(iter(TEXTS), **SETTINGS)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_one_model_and_is_scored_in_kind(model, kind):
    documents, result = KINDS[kind]
    assert lda_spark.train(documents, **SETTINGS).model_id == model.model_id
    scored = lda_spark.infer(model, documents)
    assert isinstance(scored, result)
    table = pa.Table.from_pylist(scored) if result is list else pa.table(scored)
    assert table["weights"].to_pylist() == [*model.score(TEXTS[:-1]).tolist(), None]


def test_token_lists_are_taken_as_they_are():
    model = lda_spark.train([["The", "A-1", "x"], ["x", "y y"]] * 5, min_df=1, max_df=1.0, topics=2)
    assert set(model.vocabulary.words) == {"The", "A-1", "x", "y y"}


def test_a_pandas_result_lines_up_with_its_frame(model, tmp_path):
    frame = pd.DataFrame({"text": TEXTS[:3]}, pd.Index(["c", "a", "b"], name="key"))
    scored = lda_spark.infer(model, frame, id_column="key", output=tmp_path / "scores")
    assert list(scored.index) == list(scored["id"]) == ["c", "a", "b"]
    assert sorted(pd.read_parquet(tmp_path / "scores")["id"]) == ["a", "b", "c"]


def test_the_other_functions_take_a_list(model, tmp_path):
    more = texts(THEMES, 10, seed=1)
    assert lda_spark.update(model, more, iterations=5).model_id != model.model_id
    assert lda_spark.evaluate(model, more) == lda_spark.evaluate(model, pa.table({"text": more}))
    assert lda_spark.select(more, topics=[4], folds=2, iterations=5)["best"]["topics"] == 4
    assert "48" in lda_spark.dry_run(more, topics=4, min_df=1)
    lda_spark.write_report(model, TEXTS, output=tmp_path / "report.html")
    assert "nebula" in (tmp_path / "report.html").read_text()


def test_word_lists_are_values_or_files(tmp_path):
    (tmp_path / "stop.txt").write_text("orbit\nbread\n")
    (tmp_path / "seeds.txt").write_text("tunes: guitar, chord\n")
    files = {"stop_words": tmp_path / "stop.txt", "seed_words": tmp_path / "seeds.txt"}
    values = {"stop_words": {"orbit", "bread"}, "seed_words": {"tunes": ["guitar", "chord"]}}
    model = lda_spark.train(TEXTS, **values, **SETTINGS)
    assert model.model_id == lda_spark.train(TEXTS, **files, **SETTINGS).model_id
    assert not {"orbit", "bread"} & set(model.vocabulary.words)
    [tunes] = model.names
    assert model.top_words(tunes, 1)[0][0] in WORDS["music"]


@pytest.mark.parametrize(
    ("documents", "settings", "cause"),
    [
        (7, {}, "and not int"),
        (b"bytes", {}, "and not bytes"),
        ([1, 2], {}, "needs a string"),
        (["a text", ["a", "list"]], {}, "not a mix"),
        (["a text", 2], {}, "can't be read"),
        (["\ud800"], {}, "can't be read"),
        ([], {}, "no documents"),
        (TEXTS, {"stop_words": [1]}, "list of words"),
        (TEXTS, {"seed_words": ["goal"]}, "or a dict"),
    ],
)
def test_other_values_are_refused_with_the_cause(documents, settings, cause):
    with pytest.raises(UserError, match=cause):
        lda_spark.train(documents, topics=2, **settings)
