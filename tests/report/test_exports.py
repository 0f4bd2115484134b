import csv
import io

import numpy as np
import pytest

from lda_spark import UserError
from lda_spark.report import exports
from lda_spark.report.exports import arrays_npz, as_text_cell, topics_csv
from tests.report.samples import MARKUP, THEMES, model_of


def test_csv_has_a_row_for_each_topic():
    data = topics_csv(model_of(THEMES, names={0: 'Sea, "trade"', 1: "@navy"}), 3)
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["topic"] for row in rows] == list("01234")
    assert [row["name"] for row in rows] == ['Sea, "trade"', "'@navy", "", "", ""]
    assert [[row[f"word_{n}"] for n in (1, 2, 3)] for row in rows[2:]] == [
        ["经济", "市场", "经济学"],
        [MARKUP, "'=SUM(A1)", "people"],
        ["", "", ""],
    ]
    assert float(rows[0]["npmi"]) == -0.1
    assert (rows[4]["npmi"], rows[4]["flags"]) == ("", "empty")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(1)", "\tx", "\rx", " =1", "＝1"])
def test_no_cell_starts_a_formula(text):
    assert as_text_cell(text) == f"'{text}"


def test_no_formula_starts_after_a_semicolon_and_plain_text_is_left_alone():
    assert as_text_cell("a;=1") == "a;'=1"
    assert as_text_cell("e-mail; c++") == "e-mail; c++"


def test_arrays_follow_the_models_formula_and_load_without_pickle():
    arrays = np.load(io.BytesIO(arrays_npz(model_of(THEMES))))
    words = arrays["vocabulary"].tolist()
    counts = np.array([[theme.get(word, 0) + 0.01 for word in words] for theme in THEMES])
    assert set(words) == set().union(*THEMES)
    assert arrays["phi"] == pytest.approx(counts / counts.sum(axis=1, keepdims=True))
    assert arrays["alpha"] == pytest.approx(np.linspace(0.1, 0.2, 5))
    assert arrays["beta"] == 0.01


def test_arrays_that_would_not_fit_are_refused(monkeypatch):
    monkeypatch.setattr(exports, "memory_bytes", lambda: 100)
    with pytest.raises(UserError, match="topic_words"):
        arrays_npz(model_of(THEMES))
