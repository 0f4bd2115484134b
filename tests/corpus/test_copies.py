from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lda_spark
from lda_spark.arrays.bags import Bags
from lda_spark.corpus import copies
from tests.corpus.prepared import counts_of, filler, prepare, prepared
from tests.themes import THEMES, texts

short_texts = st.lists(st.sampled_from(["fish", "chips", "peas", "the"]), max_size=3).map(" ".join)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(short_texts, max_size=30), st.integers(1, 9), st.sampled_from([1, 22]))
def test_each_bag_of_words_is_trained_on_once_however_the_rows_are_cut(rows, size, bits):
    rows = ["salt", *rows]
    bags = [tuple(sorted(word for word in row.split() if word != "the")) for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(copies, "_CELL_BITS", bits)
        patch.setattr(copies, "_BYTES_AT_ONCE", 60)
        with prepared(rows, size) as (_, corpus):
            training = Bags.join(corpus.training.collect())
    distinct = set(bags) - {()}
    assert len(training) == len(set(training.keys)) == len(distinct)
    assert counts_of(corpus) == Counter(word for bag in distinct for word in bag)
    assert corpus.documents.get("copies", 0) == len(rows) - bags.count(()) - len(distinct)


def test_copies_leave_the_model_as_it_was_and_are_all_scored(tmp_path):
    clean = texts(THEMES, 15, seed=0)
    flags = {"topics": 4, "iterations": 20}
    model = lda_spark.train(clean + [clean[0].upper()] * 300, output=tmp_path / "m", **flags)
    plain = lda_spark.train(clean, **flags)
    assert (model.model_id, model.manifest.scores) == (plain.model_id, plain.manifest.scores)
    assert "360 read, 300 copies, 60 used" in repr(model)
    scored = lda_spark.model_table(tmp_path / "m", "doc_topics")
    assert (len(scored), scored["top_topic"].null_count) == (360, 0)


def test_copies_stay_if_asked_for_or_if_the_tokens_are_ready_made():
    assert counts_of(prepare(["fish"] * 5, keep_copies=True)[1]) == {"fish": 5}
    assert counts_of(prepare([["fish"]] * 5)[1]) == {"fish": 5}


def test_every_row_is_counted_under_one_heading():
    rows = filler(150) * 2 + ["unheard"] * 3 + [""]
    counts = prepare(rows, holdout=0.2)[1].documents
    assert (counts["read"], counts["empty"], counts["copies"]) == (304, 4, 150)
    assert counts["held_out"] + counts["used"] == 150
    assert prepare(filler(50) * 9, max_documents=20)[1].documents["used"] == 20
