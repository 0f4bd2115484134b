"""The words of a corpus, where its languages, its word counts or the user's lists decide them."""

import pytest

import lda_spark
from tests.corpus.prepared import counts_of, filler, prepare

GERMAN = "Der Zug ist nicht pünktlich, und die Leute warten mit dem Gepäck auf das Signal {}."


def words_of(texts, **flags):
    return counts_of(prepare(texts, **flags)[1])


@pytest.mark.parametrize(
    ("texts", "twice", "gone"),
    [
        (["الكتاب في البيت مع أحمد", "الْكِتَابُ فِي هذا الصف من احمد"], "الكتاب احمد", "في"),
        (["שלום של הילד על זה", "שָׁלוֹם שֶׁל אמא את"], "שלום", "של"),
        (["Ёлка и мёд не для нас", "Елка на столе, и ме\u0301д ещё в чае"], "елка мед", "еще"),
        (["Ο νόμος και το θέμα είναι όμως", "ΝΟΜΟΣ ΓΙΑ ΤΗΝ ΠΟΛΗ ΕΙΝΑΙ"], "νομος", "ειναι ομως"),
        (["Bu ışık ve bir İzmir için", "IŞIK İLE İzmir'de ÇOK"], "ışık izmir", "için ile çok"),
        (["Oraşul şi ţara nu este în", "Orașul și țara cu pe din"], "orașul țara", "și şi"),
        (["كتاب علمي را در این", "کتاب علمی که به از"], "کتاب علمی", "که"),
        (["Người và nước của hoà quý", "Nước là người hòa có quý"], "nước người hòa quý", "và"),
        (["물 및 쌀 등 이 있다", "그 쌀 물 수 있는 것"], "물 쌀", "및 수 것"),
    ],
)  # fmt: skip
def test_two_spellings_are_one_word_and_only_function_words_go(texts, twice, gone):
    counts = words_of(texts, keep_copies=True)
    assert [counts.get(word) for word in twice.split()] == [2] * len(twice.split())
    assert not counts.keys() & gone.split()


def test_turkish_capitals_leave_other_texts_alone():
    counts = words_of(["Bu IRMAK ve bir göl için çok", "The visit of Yıldırım to India"])
    assert {"ırmak", "india"} <= counts.keys()
    assert "india" in words_of(["Yıldırım visits India", "Trade talks"])


@pytest.mark.parametrize("language", ["auto", "en,de"])
def test_english_headlines_keep_the_words_of_a_minor_languages_list(language):
    english = [f"The rise of the {row}" for row in filler(20)]
    headlines = ["Iraq war hits oil price", "Man may die in MIT fire"]
    counts = words_of([*english, *headlines, *map(GERMAN.format, "abc")], language=language)
    assert [counts.get(word) for word in ("war", "man", "die", "mit", "der")] == [1, 1, 1, 1, None]


def test_headlines_in_the_main_language_lose_them():
    counts = words_of([*map(GERMAN.format, "abc"), "Die Wahl", "War knapp"])
    assert not counts.keys() & {"die", "war"}


def test_the_subject_of_long_papers_stays_and_a_word_that_is_only_common_is_named():
    rows = filler(120, length=40, words=1500)
    papers = [" network ".join(row.split(" ", 9)) for row in rows]
    assert words_of(papers)["network"] == 9 * 120
    model = lda_spark.train([f"abstract {row}" for row in rows], topics=2, iterations=2)
    assert "Left out as too common (--max-df, --keep-words): abstract." in repr(model)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["climate change"], "change alters climate rain snow"),
        (["| a list of snow", "rain  | not climate", "alters # nor change"],
         "climate change change climate snow"),
        (["rain, snow; alters"], "climate change change climate"),
        (["rain snow alters hail sleet"], "climate change change climate"),
    ],
)  # fmt: skip
def test_a_stop_list_removes_what_it_means(lines, expected):
    text = "Climate change: the change alters the climate, rain and snow"
    counts = words_of([text], stop=lines)
    assert counts == {word: expected.split().count(word) for word in expected.split()}


def test_the_users_stop_word_goes_in_capitals_too():
    assert words_of(["US and WHO data in R"], stop=["us", "r"]) == {"who": 1, "data": 1}


def test_kept_words_pass_every_filter():
    passage = "please notify sender delete every attachment call helpdesk"
    rows = [f"acme {row} {passage * (n % 5 == 0)}" for n, row in enumerate(filler(120))]
    rows += ["Not x in 1999, @ann: unheard climate change", GERMAN.format("")]
    keep = ["ACME", "not", "x", "1999", "@ann", "unheard", "climate", "helpdesk", "und"]
    flags = {"max_vocabulary": 12, "stop": ["climate change"], "language": "en,de"}
    assert not words_of(rows, **flags).keys() & set(map(str.lower, keep))
    counts = words_of(rows, keep=keep, **flags)
    assert counts.keys() >= set(map(str.lower, keep))
    assert len(counts) == 12


def test_kept_words_come_from_a_file_and_hold_in_scoring_and_updates(tmp_path):
    (tmp_path / "keep.txt").write_text("not\nunheard\n")
    rows = [*filler(120), "not"]
    lda_spark.train(
        rows, topics=2, iterations=2, keep_words=tmp_path / "keep.txt", output=tmp_path / "m"
    )
    assert lda_spark.load_model(tmp_path / "m").score(["Not"]).sum() == pytest.approx(1)
    updated = lda_spark.update(tmp_path / "m", ["w1 unheard", "w2 unseen"], iterations=2)
    assert {"unheard", "unseen"} & set(updated.vocabulary.words) == {"unheard"}


def test_ready_made_tokens_can_be_kept_too():
    rows = [*map(str.split, filler(120)), ["New York", "Leeds"]]
    assert words_of(rows, keep=["New York"]).keys() & {"New York", "Leeds"} == {"New York"}
