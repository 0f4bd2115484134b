import json
from dataclasses import replace

import pyarrow as pa
import pytest

from lda_spark.errors import UserError
from lda_spark.settings.text import TextSettings
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.text.runs import RunSet
from lda_spark.text.tokenizer import tokenize


def test_the_users_stop_words_are_spelled_like_the_text():
    own = ["# about fish", "CAFE\u0301", "", "Acme, Inc", "经济"]
    recipe = starting_recipe(TextSettings(language="none"), own)
    batch = tokenize(pa.array(["The Café of ACME inc. sells fish 经济发展"]), recipe)
    assert batch.to_lists() == [["the", "of", "sells", "fish", "发展"]]


def test_a_stored_recipe_is_whole():
    recipe = starting_recipe(TextSettings(language="de,zh"), ["acme", "big deal"], ["it"])
    recipe = replace(recipe, phrases=frozenset({("new", "york")}), boilerplate=RunSet(b"12345678"))
    recipe = recipe.with_languages_of({"the": 1}, 1)
    stored = json.loads(json.dumps(recipe.to_json()))
    assert stored["stop_words"] == ["acme"]
    assert "und" in stored["language_lists"]["de"]
    assert "我们" in stored["language_lists"]["zh"]
    assert TextRecipe.from_json(stored) == recipe


def test_a_recipe_of_other_rules_is_refused():
    with pytest.raises(UserError, match="version 0 of the rules"):
        TextRecipe.from_json(TextRecipe().to_json() | {"rules_version": 0})
