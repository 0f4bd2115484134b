"""Leaving out stop words and what is no word.

A language's list holds only in the documents that use the language, so that some French in a
corpus doesn't cost its English documents the word "car".
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array, narrowed, run_sums
from lda_spark.text.batch import TokenBatch
from lda_spark.text.languages import commonest_words_of
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import covered, word_hashes
from lda_spark.text.stop_lists import ALSO_ENGLISH
from lda_spark.text.words import BOILERPLATE, STOP_PHRASE, STOP_WORD

_ALSO_ENGLISH = frozenset(ALSO_ENGLISH.split())
_COMMONEST_WEIGHT = 10
"""So that a passage of a sixth of a document is enough to bring its language's list."""


def drop_unwanted(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    """While the recipe awaits languages, `drop_by_language` is left for later."""
    verdicts = list(map(recipe.judge_anywhere, batch.words.to_pylist()))
    if not recipe.awaits_languages and not recipe.language_lists:
        return batch.without(verdicts, spared=_acronyms(batch, recipe))
    is_stop_word = [verdict is not None and verdict.reason == STOP_WORD for verdict in verdicts]
    stopped = narrowed(_sums_by_document(batch, np.array(is_stop_word, np.bool_)))
    batch = replace(batch.without(verdicts, spared=_acronyms(batch, recipe)), stopped=stopped)
    return batch if recipe.awaits_languages else drop_by_language(batch, recipe)


def drop_by_language(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    """A document uses a language if that list's words in it outweigh its other stop words."""
    words, lists, commonest = batch.words.to_pylist(), {}, {}
    for code in recipe.language_lists:
        lists[code] = np.array([bool(recipe.judge_in(code, word)) for word in words], np.bool_)
        telling = commonest_words_of(code, recipe.rules_version)
        telling -= _ALSO_ENGLISH if code in recipe.minor_languages else set()
        commonest[code] = np.array([word in telling for word in words], np.bool_)
    is_listed = np.any(list(lists.values()), axis=0)
    stop_words = batch.stopped + _sums_by_document(batch, is_listed)

    # The commonest words go everywhere, or short quotations would make a topic of them.
    is_due = np.any(list(commonest.values()), axis=0).take(batch.word_ids)
    for code, is_own in lists.items():
        own = _sums_by_document(batch, is_own)
        weight = own + _COMMONEST_WEIGHT * _sums_by_document(batch, commonest[code])
        is_used = weight > stop_words - own
        if code in recipe.minor_languages:
            # "Iraq war hits oil price" has a word of the German list, and none of the English.
            is_sure = commonest[code] | (is_own & ~np.asarray(pc.string_is_ascii(batch.words)))
            is_used &= _sums_by_document(batch, is_sure) > 0
        is_due |= np.repeat(is_used, np.diff(batch.offsets)) & is_own.take(batch.word_ids)
    verdicts = [
        recipe.judge(word) if listed else None
        for word, listed in zip(words, is_listed.tolist(), strict=True)
    ]
    return batch.without(verdicts, where=is_due, spared=_acronyms(batch, recipe))


def drop_stop_phrases(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    if not recipe.stop_phrases:
        return batch
    tokens = word_hashes(batch.words).take(batch.word_ids)
    starts = {
        length: runs.starts_in(tokens, batch.offsets, length)
        for length, runs in recipe.stop_runs.items()
    }
    is_lost = recipe.unless_kept(covered(len(tokens), starts), tokens)
    return batch.without([STOP_PHRASE] * len(batch.words), where=is_lost)


def drop_boilerplate(batch: TokenBatch, recipe: TextRecipe) -> TokenBatch:
    if not recipe.boilerplate:
        return batch
    is_lost = recipe.in_boilerplate(word_hashes(batch.words).take(batch.word_ids), batch.offsets)
    return batch.without([BOILERPLATE] * len(batch.words), where=is_lost)


def _acronyms(batch: TokenBatch, recipe: TextRecipe) -> Array:
    """The places of the tokens that stay because of their capitals."""
    spellings = batch.words.take(batch.word_ids[batch.capitals])
    return batch.capitals[np.asarray(pc.is_in(spellings, pa.array(recipe.acronyms, pa.string())))]


def _sums_by_document(batch: TokenBatch, is_counted: Array) -> Array:
    """An acronym, such as MIT, is no sign of a language."""
    by_token = is_counted.take(batch.word_ids)
    by_token[batch.capitals] = False
    return run_sums(by_token, batch.offsets)
