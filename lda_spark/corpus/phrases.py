"""Finding the pairs of words that belong together, over all partitions.

Copies and boilerplate aren't counted. Each of their pairs would be a phrase, which the model spells
out, and a footer that is joined into fewer words would no longer be found.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, narrowed, positions_in, run_sums
from lda_spark.arrays.portable import portable_log
from lda_spark.corpus.boilerplate import find_boilerplate
from lda_spark.corpus.census import take_census
from lda_spark.corpus.copies import Distinct, count_distinct, without_copies
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tallies import scatter_by, summed_across
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.corpus.vocabulary import Filters
from lda_spark.protocols.batches import Batches
from lda_spark.settings.text import TextSettings
from lda_spark.text.filtering import drop_stop_phrases
from lda_spark.text.phrases import COUNTS_SCHEMA, count_words_and_pairs
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import RunSet
from lda_spark.text.tokenizer import split_texts
from lda_spark.text.words import EMPTY

MAX_PHRASES = 100_000

_BY_FREQUENCY = [("count", "descending"), ("first", "ascending"), ("second", "ascending")]
_EVERY_ROW = Selection(seed=0)
_GAP = "<gap>"
"""Stands for a token that no phrase may have, and keeps its neighbours apart."""


def with_phrases(documents: Documents, recipe: TextRecipe, settings: TextSettings) -> TextRecipe:
    """The recipe with the corpus's phrases, and its languages, since no phrase has a stop word."""
    with documents.contents().map(partial(_split, recipe)).cached() as split:
        census = take_census(split, _EVERY_ROW)
        known = recipe.with_languages_of(census.commonest, census.kept_tokens)
        if known.rules == recipe.rules:
            with split.map(partial(_usable, known)).cached() as texts:
                return replace(known, phrases=_phrases(texts, known, settings))
    return with_phrases(documents, known, settings)


def _split(recipe: TextRecipe, texts: pa.Array) -> Tokenised:
    """The last of the batch's words is `_GAP`."""
    batch = drop_stop_phrases(split_texts(texts, recipe.rules), recipe)
    return Tokenised.of(replace(batch, words=pa.concat_arrays([batch.words, pa.array([_GAP])])))


def _usable(recipe: TextRecipe, batch: Tokenised) -> Tokenised:
    is_unusable = np.array([bool(recipe.judge(word)) for word in batch.words.to_pylist()])
    return _with_gaps(batch, is_unusable.take(batch.bags.words))


def _with_gaps(batch: Tokenised, is_lost: Array) -> Tokenised:
    """Its keys go by the order of the words too, so that copies have the same pairs."""
    offsets, words = batch.bags.offsets, batch.bags.words.astype(np.int32)
    words[is_lost] = len(batch.words) - 1
    keys = run_sums(keyed(batch.word_hashes.take(words), positions_in(offsets)), offsets)
    return replace(batch, bags=Bags(keys, offsets, narrowed(words)))


def _is_word(batch: Tokenised) -> Array:
    return np.asarray(pc.not_equal(batch.words, _GAP))


def _without_gaps(batch: Tokenised) -> Tokenised:
    return batch.without_tokens(~_is_word(batch).take(batch.bags.words), EMPTY)


def _gaps_for_boilerplate(recipe: TextRecipe, batch: Tokenised) -> Tokenised:
    is_word = _is_word(batch).take(batch.bags.words)
    bags, is_lost = batch.bags.keep_tokens(is_word), ~is_word
    is_lost[is_word] = recipe.in_boilerplate(batch.word_hashes.take(bags.words), bags.offsets)
    return _with_gaps(batch, is_lost)


def _phrases(
    texts: Batches[Tokenised], recipe: TextRecipe, settings: TextSettings
) -> frozenset[tuple[str, str]]:
    if recipe.boilerplate is not None:
        words = texts.map(_without_gaps)
        if found := find_boilerplate(words, count_distinct(words), RunSet()):
            texts = texts.map(partial(_gaps_for_boilerplate, replace(recipe, boilerplate=found)))
    distinct = count_distinct(texts) if recipe.counts_copies_once else Distinct()
    with without_copies(texts, distinct) as once:
        census = take_census(once, _EVERY_ROW)
        least_documents = Filters.of(settings, census.read).least
        sums = summed_across(once.map(_count), ["first", "second"])
        # A pair lies with its first word. It takes that word's count along to its second.
        frequent = sums.map(partial(_with_first_counts, settings.phrase_min_count, least_documents))
        by_second = frequent.exchange(partial(scatter_by, "last"))
        scoring = partial(_scoring, census.kept_tokens, settings.phrase_threshold)
        pairs = by_second.map_partitions(scoring).reduce(
            _most_frequent, COUNTS_SCHEMA.empty_table()
        )
    return frozenset(zip(pairs["first"].to_pylist(), pairs["second"].to_pylist(), strict=True))


def _count(batch: Tokenised) -> pa.Table:
    return pa.table(count_words_and_pairs(batch.tokens, _is_word(batch)))


def _with_first_counts(least: int, least_documents: int, sums: pa.Table) -> pa.Table:
    sums = sums.filter(pc.greater_equal(sums["count"], least))
    # The model spells its phrases, and a name that one document repeats would be among them.
    sums = sums.filter(pc.greater_equal(sums["documents"], least_documents).fill_null(True))
    sums = sums.append_column("first_count", _word_counts(sums, "first"))
    return sums.append_column("last", pc.coalesce(sums["second"], sums["first"]))


def _word_counts(sums: pa.Table, side: str) -> pa.ChunkedArray:
    words = sums.filter(sums["second"].is_null())
    return words["count"].take(pc.index_in(sums[side], words["first"]))


def _scoring(tokens: int, least: float, parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The pairs that reach `least` in normalised pointwise mutual information."""
    if not (tables := list(parts)):
        return
    sums = pa.concat_tables(tables)
    sums = sums.append_column("second_count", _word_counts(sums, "second"))
    pairs = sums.filter(pc.not_equal(sums["first"], sums["second"]))
    pair, first, second = (
        pairs[name].to_numpy() / tokens for name in ("count", "first_count", "second_count")
    )
    scores = portable_log(pair / first / second) >= -least * portable_log(pair)
    yield _most_frequent(pairs.filter(scores).select(COUNTS_SCHEMA.names))


def _most_frequent(*tables: pa.Table) -> pa.Table:
    table = pa.concat_tables(tables)
    return table.take(pc.sort_indices(table, _BY_FREQUENCY)[:MAX_PHRASES])
