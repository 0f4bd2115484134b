"""The tokeniser's whole output on a varied text. A change here needs its line in the changelog."""

import json
from pathlib import Path

import pyarrow as pa

from lda_spark.settings.text import TextSettings
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.text.tokenizer import tokenize

PINNED = Path(__file__).with_name("pinned")

# As a model of format 1 stores it. Such a model must find its words for ever.
RELEASED_RECIPE = {
    "rules_version": 1,
    "ready_made_tokens": False,
    "languages": ["en", "de", "zh"],
    "stop_words": ["a", "and", "he", "in", "is", "it", "the", "us", "who"],
    "language_lists": {"de": ["dem", "der", "die", "hat", "mit", "und", "war"], "zh": ["我们"]},
    "phrases": [["new", "york"]],
}


def output_of(recipe):
    texts = (PINNED / "texts.txt").read_text().splitlines()
    batch = tokenize(pa.array(texts), recipe)
    dropped = sorted(f"{drop.word}: {drop.reason}: {n}" for drop, n in batch.drops.items())
    return {"tokens": list(map(" ".join, batch.to_lists())), "dropped": dropped}


def test_a_released_models_recipe_gives_the_tokens_that_it_gave():
    expected = json.loads((PINNED / "released.json").read_text())
    assert output_of(TextRecipe.from_json(RELEASED_RECIPE)) == expected


def test_a_new_models_recipe_gives_its_tokens():
    recipe = starting_recipe(TextSettings(language="en,de,fr,zh,ja,ar,ru,tr,el,ko,vi"))
    recipe = recipe.with_languages_of({"the": 1}, 1)
    assert output_of(recipe) == json.loads((PINNED / "default.json").read_text())
