"""Small models made by hand, and reading a page's data."""

import json
import re

import numpy as np
import pyarrow as pa

from lda_spark.model.model import Model
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import FILTERED_SCHEMA, WORDS_SCHEMA, Vocabulary
from lda_spark.sampling.counts import Counts
from lda_spark.text.recipe import TextRecipe

MARKUP = "</script><img src=x onerror=alert(1)><b>$x$ %{y} &amp;<!--"
LONG_ID = 2**62 + 1

THEMES = [
    {"people": 900, "ship": 500, "harbour": 300, "sail": 100},
    {"people": 800, "ship": 120, "navy": 400, "cannon": 200},
    {"经济": 700, "市场": 350, "经济学": 90},
    {MARKUP: 600, "=SUM(A1)": 80, "people": 70},
    {},
]


def model_of(themes, ids=("a", "b"), **parts):
    """Each theme is a topic's counts by word."""
    words = list(dict.fromkeys(word for theme in themes for word in theme))
    place = {word: number for number, word in enumerate(words)}
    cells = [(place[w], k, n) for k, theme in enumerate(themes) for w, n in theme.items()]
    word_ids, topic_ids, counts = map(np.array, zip(*cells, strict=True))
    word_topic = Counts.of_cells(word_ids, topic_ids, counts.astype(float), len(words))
    topics = Topics(word_topic, np.linspace(0.1, 0.2, len(themes)), 0.01)
    totals = np.bincount(word_ids, counts).astype(int)
    listed = pa.table([np.arange(len(words)), words, totals, totals], schema=WORDS_SCHEMA)
    vocabulary = Vocabulary(listed, FILTERED_SCHEMA.empty_table(), TextRecipe.for_tokens())
    described = {
        "topic": range(len(themes)),
        "share": topics.shares,
        "top_words": [[words[i] for i in top] for top in topics.top_word_ids(20)],
        "top_word_probabilities": [
            topics.probabilities(top, k) for k, (_, top) in enumerate(topics.tops(20))
        ],
        "npmi": [k / len(themes) - 0.1 if theme else None for k, theme in enumerate(themes)],
        "flags": [[] if theme else ["empty"] for theme in themes],
        "typical_documents": [list(ids) if theme else [] for theme in themes],
        "typical_weights": [[0.9, 0.8] if theme else [] for theme in themes],
    }
    history = {"iteration": [1, 2, 3], "topics": [len(themes) + 3, *[len(themes)] * 2]}
    history |= {"moved": [0.9, 0.5, 0.4], "log_likelihood": [-900.0, None, -700.0]}
    tables = {"topics": pa.table(described), "history": pa.table(history)}
    return Model(topics, vocabulary, tables, **parts)


def random_themes(topics, words, per_topic, seed=0):
    random = np.random.default_rng(seed)
    return [
        {f"w{word}": int(random.zipf(1.6) % 500) + 1 for word in chosen}
        for chosen in (random.choice(words, per_topic, replace=False) for _ in range(topics))
    ]


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
