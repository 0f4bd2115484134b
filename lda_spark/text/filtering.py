"""Leaving out stop words and what is no word.

A language's list holds only in the documents that use the language, so that some French in a
corpus doesn't cost its English documents the word "car".
"""

from dataclasses import replace

import numpy as np

from lda_spark.arrays.layout import Array, narrowed, run_sums
from lda_spark.text.batch import TokenBatch
from lda_spark.text.languages import commonest_words_of
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.words import STOP_WORD

_COMMONEST_WEIGHT = 10
"""So that a passage of a sixth of a document is enough to bring its language's list."""


def drop_unwanted(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    """While the recipe awaits languages, `drop_by_language` is left for later."""
    verdicts = list(map(recipe.judge_anywhere, batch.words.to_pylist()))
    if not recipe.awaits_languages and not recipe.language_lists:
        return batch.without(verdicts)
    is_stop_word = [verdict is not None and verdict.reason == STOP_WORD for verdict in verdicts]
    stopped = narrowed(_sums_by_document(batch, np.array(is_stop_word, np.bool_)))
    batch = replace(batch.without(verdicts), stopped=stopped)
    return batch if recipe.awaits_languages else drop_by_language(batch, recipe)


def drop_by_language(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    """A document uses a language if that list's words in it outweigh its other stop words."""
    words, lists, commonest = batch.words.to_pylist(), {}, {}
    for code in recipe.language_lists:
        lists[code] = np.array([bool(recipe.judge_in(code, word)) for word in words], np.bool_)
        commonest[code] = np.array([word in commonest_words_of(code) for word in words], np.bool_)
    is_listed = np.any(list(lists.values()), axis=0)
    stop_words = batch.stopped + _sums_by_document(batch, is_listed)

    # The commonest words go everywhere, or short quotations would make a topic of them.
    is_due = np.any(list(commonest.values()), axis=0).take(batch.word_ids)
    for code, is_own in lists.items():
        own = _sums_by_document(batch, is_own)
        weight = own + _COMMONEST_WEIGHT * _sums_by_document(batch, commonest[code])
        is_used = np.repeat(weight > stop_words - own, np.diff(batch.offsets))
        is_due |= is_used & is_own.take(batch.word_ids)
    verdicts = [
        recipe.judge(word) if listed else None
        for word, listed in zip(words, is_listed.tolist(), strict=True)
    ]
    return batch.without(verdicts, where=is_due)


def _sums_by_document(batch: TokenBatch, is_counted: Array) -> Array:
    return run_sums(is_counted.take(batch.word_ids), batch.offsets)
