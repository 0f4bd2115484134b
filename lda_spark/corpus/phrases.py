"""Finding the pairs of words that belong together, across the cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.tokenised import in_slices
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.settings.text import TextSettings
from lda_spark.text.languages import COMMONEST_WORDS
from lda_spark.text.phrases import count_words_and_pairs
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import split_texts

MAX_PHRASES = 100_000


def with_phrases(documents: Documents, recipe: TextRecipe, settings: TextSettings) -> TextRecipe:
    """The recipe with the corpus's phrases, and its languages, since no phrase has a stop word."""
    counted = documents.frame.select(CONTENT).mapInArrow(
        partial(_count, recipe), "first string, second string, count long"
    )
    sums = counted.groupBy("first", "second").agg(F.sum("count").alias("count"))
    is_word = F.col("second").isNull()
    sums = sums.where(is_word | (F.col("count") >= settings.phrase_min_count)).persist()
    try:
        words = sums.where(is_word)
        with explain_read_errors():
            by_word = words.groupBy(F.when(F.col("first").isin(*COMMONEST_WORDS), F.col("first")))
            counts = {row[0]: row[1] for row in by_word.sum("count").collect()}
        tokens = sum(counts.values())
        counts.pop(None, None)
        recipe = recipe.with_languages_of(counts, tokens)
        found = _scoring_pairs(
            sums.where("first != second"), words, tokens, settings.phrase_threshold
        )
        pairs = found.orderBy(F.desc("count"), "first", "second").limit(MAX_PHRASES).collect()
    finally:
        sums.unpersist()
    phrases = ((pair.first, pair.second) for pair in pairs)
    return replace(recipe, phrases=frozenset(p for p in phrases if not any(map(recipe.judge, p))))


def _scoring_pairs(pairs: DataFrame, words: DataFrame, tokens: int, least: float) -> DataFrame:
    """By normalised pointwise mutual information. Spark's `log` is the same on every CPU."""
    for side in ("first", "second"):
        counts = words.select(F.col("first").alias(side), F.col("count").alias(f"{side}_count"))
        pairs = pairs.join(counts, side, "inner")
    pair, first, second = (
        F.col(name) / tokens for name in ("count", "first_count", "second_count")
    )
    return pairs.where(F.log(pair / first / second) >= -least * F.log(pair))


def _count(recipe: TextRecipe, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for rows in in_slices(batches):
        batch = split_texts(rows[CONTENT])
        usable = np.array([not recipe.judge(word) for word in batch.words.to_pylist()], np.bool_)
        yield count_words_and_pairs(batch, usable)
