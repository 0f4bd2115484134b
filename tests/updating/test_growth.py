import pyarrow as pa

from lda_spark.engines.embedded.engine import EmbeddedEngine
from lda_spark.model.vocabulary import FILTERED_SCHEMA
from lda_spark.settings.text import TextSettings
from lda_spark.updating import growth
from lda_spark.updating.growth import collect_counts, counts_by_id, grown
from tests.themes import vocabulary_with


def batch(**documents):
    """Each word once in so many documents."""
    rows = [{"word": w, "reason": "", "count": n, "documents": n} for w, n in documents.items()]
    return pa.Table.from_pylist(rows, FILTERED_SCHEMA)


def left_out(vocabulary):
    return {row["word"]: (row["reason"], row["count"]) for row in vocabulary.filtered.to_pylist()}


def test_counts_add_up_until_a_word_is_admitted():
    vocabulary, settings = vocabulary_with(["old"]), TextSettings(min_df=3)
    for count in (1, 2):
        vocabulary = grown(vocabulary, batch(slow=1), settings, 50)
        assert left_out(vocabulary) == {"<rare>": ("min-df", count)}
    vocabulary = grown(vocabulary, batch(slow=1, old=2), settings, 50)
    assert vocabulary.table.select(["word", "count"]).to_pydict() == {
        "word": ["old", "slow"],
        "count": [11, 3],
    }
    assert counts_by_id(vocabulary, batch(slow=1, other=7)).tolist() == [0, 1]
    assert left_out(vocabulary) == {}
    assert len(vocabulary.waiting) == 0


def test_a_waiting_word_is_forgotten_unless_it_comes_again_in_time():
    vocabulary, settings = vocabulary_with(["old"]), TextSettings(min_df=3, rare_word_memory=2)
    for day in (batch(slow=1, slower=1), batch(old=1), batch(slow=1), batch(slow=1, slower=2)):
        vocabulary = grown(vocabulary, day, settings, 50)
    assert vocabulary.words == ["old", "slow"]
    assert vocabulary.waiting["documents"].to_pylist() == [2]


def test_a_serial_number_never_waits():
    old, settings = vocabulary_with(["old"]), TextSettings(min_df=2)
    day = batch(covid19=1, ac48213377=1, **{"a1-b2-c3-d4": 1})
    assert grown(grown(old, day, settings, 50), day, settings, 50).words == ["old", "covid19"]


def test_rare_tokens_past_the_cap_are_still_counted(monkeypatch):
    monkeypatch.setattr("lda_spark.corpus.vocabulary.MAX_FILTERED_WORDS", 1)
    new = grown(vocabulary_with(["old"]), batch(a=1, b=2, c=1), TextSettings(min_df=3), 50)
    assert left_out(new) == {"<rare>": ("min-df", 4)}
    assert new.waiting["documents"].to_pylist() == [2]


def test_a_big_day_removes_neither_an_old_subject_nor_a_new_one():
    old = vocabulary_with(["election"], [("said", "max-df", 90, 90), ("the", "stop word", 9, None)])
    vocabulary = grown(old, batch(election=300, volcano=300, said=200), TextSettings(), 400)
    assert vocabulary.words == ["election", "volcano"]
    assert left_out(vocabulary) == {"said": ("max-df", 290), "the": ("stop word", 9)}


def test_a_given_max_df_is_a_share_of_all_batches():
    counts, settings = batch(volcano=100, said=600), TextSettings(max_df=0.5)
    assert grown(vocabulary_with(["old"]), counts, settings, 1000).words == ["volcano", "old"]


def test_a_word_is_not_admitted_by_a_batch_that_lacks_it():
    old = vocabulary_with(["old"], [("said", "max-df", 90, 90)])
    assert grown(old, batch(old=1), TextSettings(), 1000).words == ["old"]
    assert grown(old, batch(said=1), TextSettings(), 1000).words == ["said", "old"]


def test_the_cap_keeps_the_most_frequent():
    settings = TextSettings(max_vocabulary=2)
    vocabulary = grown(vocabulary_with(["a", "b"]), batch(b=1, c=20, d=2), settings, 50)
    assert vocabulary.words == ["c", "b"]
    assert left_out(vocabulary) == {"a": ("max-vocabulary", 9), "d": ("max-vocabulary", 2)}


def test_the_driver_gets_the_words_met_before_and_only_the_most_frequent_others(monkeypatch):
    monkeypatch.setattr(growth, "MAX_FILTERED_WORDS", 1)
    old = vocabulary_with(["old"], [("slow", "min-df", 2, 2)]).without_rare_words()
    parts = [batch(old=1, a=5, b=9), batch(slow=1, c=7, d=2)]
    counts = EmbeddedEngine().range(2, 1).batches().map(lambda rows: parts[rows["id"][0].as_py()])
    collected = collect_counts(counts, old, TextSettings(max_vocabulary=1))
    assert sorted(collected["word"].to_pylist()) == ["b", "c", "old", "slow"]
