import numpy as np
import pytest

from lda_spark.model.vocabulary import Vocabulary
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.text.recipe import TextRecipe
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.seeding import Seeds, nearby_words, steered, with_prior
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, size_of
from tests.themes import vocabulary_with


def test_seed_words_are_spelled_as_the_text_was_and_unknown_ones_are_reported():
    words = vocabulary_with(["café", "goal", "match", "new_york"])
    recipe = TextRecipe(stop_words=frozenset(["the"]), phrases=frozenset([("new", "york")]))
    given = {"City": ["New York", "Cafe\u0301"], "Sport": ["the GOAL match", "puck"], "X": ["zzz"]}
    seeds = Seeds.of(given, [4, 0, 1], Vocabulary(words.table, words.filtered, recipe))
    assert seeds.words == {4: ["café", "new_york"], 0: ["goal", "match"]}
    assert seeds.names == {4: "City", 0: "Sport"}
    assert seeds.warnings[0].endswith("'Sport' that aren't in the vocabulary: the, puck.")
    assert "steer and name no topic" in seeds.warnings[1]


@pytest.mark.parametrize("seed", range(6))
def test_seed_words_draw_their_theme_and_still_lead_it_at_the_end(seed):
    """Six themes of 200 words each, and three middling words of theme 4 for topic 0."""
    random, chances = np.random.default_rng(0), 1 / np.arange(20, 220)
    documents = [
        200 * (number % 6) + random.choice(200, 40, p=chances / chances.sum())
        for number in range(900)
    ]
    bags, vocabulary = bags_of(documents), vocabulary_with([f"w{i}" for i in range(1200)])
    seeds = Seeds({0: ["w850", "w860", "w870"]})
    prior = seeds.prior(vocabulary, np.bincount(bags.words), 6)
    sampler = SamplerSettings(iterations=60, seed=seed)
    plan = make_plan(ModelSettings(topics=6), sampler, size_of(bags, 1200))
    plan = steered(plan, prior, nearby_words(prior, 6, bags), np.bincount(bags.words))
    with ThreadShards(bags, 1200, 1) as shards:
        topics = with_prior(fit(shards, plan).topics, prior)
    top = topics.top_word_ids(20)[0]
    assert set(top[:3]) == {850, 860, 870}
    assert set(top // 200) == {4}
