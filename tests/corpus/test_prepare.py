import random

import pytest

from lda_spark.corpus.documents import select_documents
from lda_spark.corpus.prepare import build_vocabulary, open_corpus, read_documents, recipe_for
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings

GERMAN = [
    "Der Zug ist nicht pünktlich, und die Leute warten mit dem Gepäck auf das Signal.",
    "Die Regierung plant eine Reform von der Steuer für den Haushalt.",
    "Und das ist es nicht.",
]


@pytest.fixture
def prepare(spark):
    def prepare(texts, partitions=2, **flags):
        rows = spark.sparkContext.parallelize(list(enumerate(texts)), partitions)
        documents = select_documents(rows.toDF("id long, text string"), ColumnSettings())
        text = TextSettings(**flags)
        with (
            read_documents(documents, recipe_for(documents, text), SampleSettings(), 1) as reading,
            open_corpus(reading, build_vocabulary(reading, text)) as corpus,
        ):
            return corpus

    return prepare


def reasons(corpus):
    return {row["word"]: row["reason"] for row in corpus.vocabulary.filtered.to_pylist()}


def filler(count, length=8, words=150):
    chance = random.Random(0)
    return [" ".join(f"w{chance.randrange(words)}" for _ in range(length)) for _ in range(count)]


def test_a_detected_language_gives_what_its_flag_would(prepare):
    detected, named = prepare(GERMAN, partitions=3), prepare(GERMAN, language="en,de")
    assert {"zug", "regierung"} <= set(detected.vocabulary.words)
    assert reasons(detected)["und"] == "stop word"
    assert detected.vocabulary.table == named.vocabulary.table
    assert detected.fingerprint == named.fingerprint
    assert detected.documents == {"read": 3, "empty": 1, "held_out": 0, "used": 2}
    assert detected.vocabulary.recipe.stop_words == named.vocabulary.recipe.stop_words
    assert detected.vocabulary.recipe.language_lists == named.vocabulary.recipe.language_lists
    assert "de" in detected.reading.notes[0]


@pytest.mark.parametrize("language", ["auto", "de,auto", "en,de"])
def test_a_minority_language_takes_no_word_from_the_english_documents(prepare, language):
    english = ["After the war he wore a hat, as any man would."] * 5
    corpus = prepare([*english, *GERMAN, "Der Zug war voll."], language=language)
    counts = {row["word"]: row["count"] for row in corpus.vocabulary.table.to_pylist()}
    assert [counts.get(word) for word in ("war", "hat", "man", "zug", "der")] == [5, 5, 5, 2, None]


def test_a_named_language_turns_detection_off(prepare):
    assert "und" in prepare(GERMAN, language="en").vocabulary.words


def test_phrases_are_scored_over_all_partitions_and_hold_no_stop_word(prepare):
    texts = [f"New York {text} und der {GERMAN[n % 2]}" for n, text in enumerate(filler(12, 30))]
    corpus = prepare(texts, partitions=3, phrases=True)
    assert corpus.vocabulary.recipe.phrases == {("new", "york")}
    assert "new_york" in corpus.vocabulary.words
    assert not {"new", "york", "und"} & set(corpus.vocabulary.words)


def test_default_filters_trim_rare_and_ubiquitous_words_and_count_what_they_empty(prepare):
    corpus = prepare([f"acme {text}" for text in filler(120)] + ["acme unheard", "x" * 101])
    assert (reasons(corpus)["acme"], reasons(corpus)["<rare>"]) == ("max-df", "min-df")
    assert corpus.documents == {"read": 122, "empty": 2, "held_out": 0, "used": 120}
    assert corpus.reading.notes == ("Over-long words dropped: 1.",)


def test_default_filters_give_way_where_they_would_take_the_subject(prepare):
    themes = ["cat dog"] * 90 + ["stock bond"] * 30
    assert sorted(prepare(themes).vocabulary.words) == ["bond", "cat", "dog", "stock"]
    assert len(prepare([f"name{number}" for number in range(120)]).vocabulary) == 120


def test_given_filters_are_exact_and_ties_go_by_word(prepare):
    texts = ["acme bb aa cc"] * 57 + ["acme"] * 42 + ["acme rare"]
    corpus = prepare(texts, min_df=2, max_df=0.57, max_vocabulary=2)
    assert corpus.vocabulary.words == ["aa", "bb"]
    assert reasons(corpus) == {"acme": "max-df", "cc": "max-vocabulary", "<rare>": "min-df"}


@pytest.mark.parametrize(
    ("texts", "flags", "message"),
    [([None, "the"], {}, "--language none"), (["fish", "chips"], {"min_df": 2}, "Lower --min-df")],
)
def test_a_corpus_with_no_word_names_the_filter(prepare, texts, flags, message):
    with pytest.raises(UserError, match=message):
        prepare(texts, **flags)
