import pytest

from lda_spark.errors import UserError
from tests.corpus.prepared import counts_of, filler, prepare

GERMAN = [
    "Der Zug ist nicht pünktlich, und die Leute warten mit dem Gepäck auf das Signal.",
    "Die Regierung plant eine Reform von der Steuer für den Haushalt.",
    "Und das ist es nicht.",
]


def reasons(corpus):
    return {row["word"]: row["reason"] for row in corpus.vocabulary.filtered.to_pylist()}


def test_a_detected_language_gives_what_its_flag_would():
    reading, detected = prepare(GERMAN, rows_per_batch=2)
    named_reading, named = prepare(GERMAN, language="en,de")
    assert {"zug", "regierung"} <= set(detected.vocabulary.words)
    assert reasons(detected)["und"] == "stop word"
    assert detected.vocabulary.table == named.vocabulary.table
    assert reading.content_fingerprint == named_reading.content_fingerprint
    assert detected.documents == {"read": 3, "empty": 1, "held_out": 0, "used": 2}
    assert detected.vocabulary.recipe.stop_words == named.vocabulary.recipe.stop_words
    assert detected.vocabulary.recipe.language_lists == named.vocabulary.recipe.language_lists
    assert "de" in reading.notes[0]


@pytest.mark.parametrize("language", ["auto", "de,auto", "en,de"])
def test_a_minority_language_takes_no_word_from_the_english_documents(language):
    english = ["After the war he wore a hat, as any man would."] * 5
    _, corpus = prepare(
        [*english, *GERMAN, "Der Zug war voll."], language=language, keep_copies=True
    )
    counts = counts_of(corpus)
    assert [counts.get(word) for word in ("war", "hat", "man", "zug", "der")] == [5, 5, 5, 2, None]


def test_a_named_language_turns_detection_off():
    assert "und" in prepare(GERMAN, language="en")[1].vocabulary.words


def test_phrases_are_scored_over_all_partitions_and_hold_no_stop_word():
    texts = [f"New York {text} und der {GERMAN[n % 2]}" for n, text in enumerate(filler(12, 30))]
    _, corpus = prepare(texts, rows_per_batch=2, phrases=True, keep_boilerplate=True)
    assert corpus.vocabulary.recipe.phrases == {("new", "york")}
    assert "new_york" in corpus.vocabulary.words
    assert not {"new", "york", "und"} & set(corpus.vocabulary.words)


def test_default_filters_trim_rare_and_ubiquitous_words_and_count_what_they_empty():
    reading, corpus = prepare(
        [f"acme {text}" for text in filler(120)] + ["acme unheard", "x" * 101]
    )
    assert (reasons(corpus)["acme"], reasons(corpus)["<rare>"]) == ("max-df", "min-df")
    assert corpus.documents == {"read": 122, "empty": 2, "held_out": 0, "used": 120}
    assert reading.notes == ("Over-long words dropped: 1.",)


def test_default_filters_give_way_where_they_would_take_the_subject():
    themes = ["cat dog"] * 90 + ["stock bond"] * 30
    assert sorted(prepare(themes, keep_copies=True)[1].vocabulary.words) == [
        "bond",
        "cat",
        "dog",
        "stock",
    ]
    assert len(prepare([f"name{number}" for number in range(120)])[1].vocabulary) == 120


def test_given_filters_are_exact_and_ties_go_by_word():
    texts = ["acme bb aa cc"] * 57 + ["acme"] * 42 + ["acme rare"]
    _, corpus = prepare(texts, min_df=2, max_df=0.57, max_vocabulary=2, keep_copies=True)
    assert corpus.vocabulary.words == ["aa", "bb"]
    assert reasons(corpus) == {"acme": "max-df", "cc": "max-vocabulary", "<rare>": "min-df"}


@pytest.mark.parametrize(
    ("texts", "flags", "message"),
    [([None, "the"], {}, "--language none"), (["fish", "chips"], {"min_df": 2}, "Lower --min-df")],
)
def test_a_corpus_with_no_word_names_the_filter(texts, flags, message):
    with pytest.raises(UserError, match=message):
        prepare(texts, **flags)
