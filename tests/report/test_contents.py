from itertools import combinations

import numpy as np
import pytest

from lda_spark import UserError
from lda_spark.analysis.excerpts import excerpt
from lda_spark.report import words as words_module
from lda_spark.report.contents import page_contents
from lda_spark.report.topic_map import MOST_TOPICS, neighbours_of, place_topics
from lda_spark.report.words import select_words
from tests.report.samples import LONG_ID, THEMES, model_of, random_themes


def test_each_step_of_the_slider_ranks_the_whole_topic_by_relevance():
    model = model_of(random_themes(6, 400, 200))
    listed, topics = select_words(model)
    phi = model.topics.phi_rows(np.arange(len(model.vocabulary))).T
    masses = model.topics.totals + len(model.vocabulary) * model.topics.beta
    lift = phi / (masses @ phi)
    for topic, own in enumerate(topics):
        for step, ranking in enumerate(own["rankings"]):
            relevance = (1 - step / 10) * np.log(phi[topic]) + step / 10 * np.log(lift[topic])
            ids = [model.vocabulary.ids[listed["spellings"][own["words"][at]]] for at in ranking]
            assert relevance[ids] == pytest.approx(np.sort(relevance)[::-1][:20])


def test_the_search_knows_every_word_up_to_its_limit(monkeypatch):
    model = model_of(random_themes(3, 2000, 1500))
    assert select_words(model)[0]["spellings"] == model.vocabulary.words
    monkeypatch.setattr(words_module, "SEARCHED_WORDS", 100)
    assert 100 <= len(select_words(model)[0]["spellings"]) < 300


def test_long_ids_keep_their_digits():
    contents = page_contents(model_of(THEMES, ids=(LONG_ID, None)))
    assert [row["id"] for row in contents["topics"][0]["documents"]] == [str(LONG_ID), None]


def test_the_map_puts_alike_topics_together_and_none_on_another():
    families = np.arange(30) % 3
    themes = [
        {f"{family}{word}": count for word, count in theme.items()}
        for family, theme in zip(families, random_themes(30, 60, 30), strict=True)
    ]
    model = model_of(themes)
    centres, radii = place_topics(neighbours_of(model), model.topics.shares)
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    assert all(distances[a, b] >= radii[a] + radii[b] for a, b in combinations(range(30), 2))
    assert np.mean(families[distances.argsort()[:, 1]] == families) >= 0.9
    assert radii**2 / np.sum(radii**2) == pytest.approx(model.topics.shares)


def test_too_many_topics_are_refused():
    with pytest.raises(UserError, match="up to 5,000 topics"):
        neighbours_of(model_of([{"word": 1}] * (MOST_TOPICS + 1)))


def test_an_excerpt_is_the_richest_stretch_with_whole_words_marked():
    text = "A ship. " + "filler " * 200 + "The Ship of\nNew York, a friendship. " + "tail " * 200
    pieces = excerpt(text, ["ship", "new_york", "a+b"])
    assert pieces[1::2] == ["Ship", "New York"]
    assert pieces[0].startswith("… filler ")
    assert pieces[-1].endswith(" tail …")
    assert len("".join(pieces)) < 450


@pytest.mark.parametrize(
    ("text", "words", "pieces"),
    [
        ("中国经济学的GDP增长", ["经济", "经济学", "gdp"], ["中国", "经济学", "的", "GDP", "增长"]),
        ("Ο ΝΌΜΟΣ, die Straße", ["νομος", "strasse"], ["Ο ", "ΝΌΜΟΣ", ", die ", "Straße", ""]),
        ("nothing here", [], ["nothing here"]),
        ("", ["", "word"], [""]),
    ],
)
def test_short_excerpts(text, words, pieces):
    assert excerpt(text, words) == pieces
