"""Documents on a few themes that share no word."""

import numpy as np
import pyarrow as pa

from lda_spark.model.model import Model
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import FILTERED_SCHEMA, WORDS_SCHEMA, Vocabulary
from lda_spark.sampling.counts import Counts
from lda_spark.text.recipe import TextRecipe

THEMES = {
    "space": "orbit rocket launch planet moon comet shuttle galaxy lunar probe crater nebula",
    "food": "bread butter cheese onion garlic soup pasta oven flour pepper salad lemon",
    "sport": "goal match league coach striker referee stadium penalty trophy tackle derby pitch",
    "music": "guitar chord melody piano drum violin tempo choir opera flute rhythm sonata",
}
WORDS = {theme: words.split() for theme, words in THEMES.items()}


def texts(themes, each, seed):
    """So many texts on each theme. Its first words are its most frequent."""
    random, chances = np.random.default_rng(seed), 1 / np.arange(4, 16)
    return [
        " ".join(random.choice(WORDS[theme], 20, p=chances / chances.sum()))
        for theme in themes
        for _ in range(each)
    ]


def themes_of(top_words):
    """For each topic's words, the one theme that has the first five, or None."""
    return [
        next((theme for theme in WORDS if set(words[:5]) <= set(WORDS[theme])), None)
        for words in top_words
    ]


def vocabulary_with(words, filtered=()):
    rows = [{"word_id": i, "word": w, "count": 9, "documents": 9} for i, w in enumerate(words)]
    left_out = [dict(zip(FILTERED_SCHEMA.names, row, strict=True)) for row in filtered]
    tables = (
        pa.Table.from_pylist(rows, WORDS_SCHEMA),
        pa.Table.from_pylist(left_out, FILTERED_SCHEMA),
    )
    return Vocabulary(*tables, TextRecipe().with_languages(["en"]))


def model_with(*topics, names=None, tables=None):
    """From each topic's words, the most frequent first."""
    vocabulary = vocabulary_with(sorted({word for words in topics for word in words}))
    cells = [
        (vocabulary.ids[word], topic, 120 / (rank + 1))
        for topic, words in enumerate(topics)
        for rank, word in enumerate(words)
    ]
    counts = Counts.of_cells(*map(np.array, zip(*cells, strict=True)), len(vocabulary))
    alpha = np.arange(1, len(topics) + 1) / 10
    return Model(Topics(counts, alpha, 0.01), vocabulary, tables or {}, names=names or {})
