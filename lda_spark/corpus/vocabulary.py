"""Counting words over all partitions, and choosing the vocabulary among them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import owners_of
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tallies import summed_across
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import UserError
from lda_spark.model.rare_words import RARE, rare_tokens, spelled_rare, with_rare_tokens
from lda_spark.model.vocabulary import FILTERED_SCHEMA, WORDS_SCHEMA, Vocabulary
from lda_spark.protocols.batches import Batches
from lda_spark.settings.text import TextSettings
from lda_spark.text.recipe import TextRecipe
from lda_spark.training.schedule import SHORT_DOCUMENT

MAX_FILTERED_WORDS = 200_000
CANDIDATE = ""
"""The reason of a word that nothing has ruled out yet."""

TOO_COMMON = "max-df"
_BEYOND = "max-vocabulary"
BY_FREQUENCY = [("count", "descending"), ("word", "ascending"), ("reason", "ascending")]
WORD_AND_REASON = ["word", "reason"]


@dataclass(frozen=True)
class Filters:
    """A word stays if it is in `least` to `most` documents, and among the `size` most frequent."""

    least: int
    most: float
    size: int

    kept: frozenset[str] = frozenset()
    """These stay in any case."""

    def keeps(self, table: pa.Table) -> pa.ChunkedArray:
        return pc.is_in(table["word"], pa.array(self.kept, pa.string()))

    @staticmethod
    def of(settings: TextSettings, documents: int) -> Filters:
        least = settings.min_df or (1 if documents < 100 else 2 if documents < 2000 else 5)
        fraction = settings.max_df or (1.0 if documents < 100 else 0.5)
        # 0.57 * 100 is a hair under 57.
        return Filters(least, round(fraction * documents, 6), settings.max_vocabulary)


def word_counts(batches: Batches[Tokenised], selection: Selection) -> Batches[pa.Table]:
    """Tables of `FILTERED_SCHEMA` in which each word and reason occurs once overall."""
    return summed_across(batches.map(partial(count_words, selection)), WORD_AND_REASON)


def suited_vocabulary(
    counts: Batches[pa.Table],
    settings: TextSettings,
    documents: int,
    recipe: TextRecipe,
    least: int | None = None,
) -> Vocabulary:
    """By the user's filters, and by the default ones where they only trim."""
    filters = replace(Filters.of(settings, documents), kept=recipe.keep_words)
    filters = replace(filters, least=least or filters.least)
    if recipe.ready_made_tokens and settings.max_df is None:
        filters = replace(filters, most=documents)
    ranked = _choose(counts, filters)
    sums = ranked.group_by("reason").aggregate([("word", "count"), ("count", "sum")]).to_pydict()
    words, tokens = (
        Counter(dict(zip(sums["reason"], sums[name], strict=True)))
        for name in ("word_count", "count_sum")
    )
    suited = filters
    # A few words in most documents are a corpus's own stop words. Many are its subject, and so
    # are those that each document dwells on, if they make a tenth of the text.
    common = ranked.filter(pc.equal(ranked["reason"], TOO_COMMON))
    is_many = 20 * words[TOO_COMMON] > words[CANDIDATE] + words[_BEYOND]
    is_much = 9 * tokens[TOO_COMMON] > tokens[CANDIDATE] + tokens[_BEYOND]
    is_dwelt_on = tokens[TOO_COMMON] > 2 * (pc.sum(common["documents"]).as_py() or 0)
    if settings.max_df is None and (is_many or (is_much and is_dwelt_on)):
        suited = replace(suited, most=documents)
    others = tokens[CANDIDATE] + tokens[_BEYOND]
    if settings.min_df is None and tokens[RARE] > others:
        suited = replace(suited, least=1)
    # A short text has few words to spare, and its rare ones say the most.
    is_short = others + tokens[RARE] <= SHORT_DOCUMENT * documents
    if settings.min_df is None and filters.least > 2 and is_short and 9 * tokens[RARE] > others:
        return suited_vocabulary(counts, settings, documents, recipe, least=2)
    ranked = ranked if suited == filters else _choose(counts, suited)
    vocabulary = vocabulary_of(ranked, suited, recipe).without_rare_words()
    return vocabulary.remembering(settings.rare_word_memory)


def _choose(counts: Batches[pa.Table], filters: Filters) -> pa.Table:
    ranked = counts.map(partial(with_filter_reasons, filters)).map(partial(most_frequent, filters))
    return ranked.reduce(
        lambda first, second: most_frequent(filters, pa.concat_tables([first, second])),
        FILTERED_SCHEMA.empty_table(),
    )


def vocabulary_of(ranked: pa.Table, filters: Filters, recipe: TextRecipe) -> Vocabulary:
    """It still spells its rare words."""
    is_kept = pc.equal(ranked["reason"], CANDIDATE)
    kept, filtered = ranked.filter(is_kept), ranked.filter(pc.invert(is_kept))
    if not len(kept):
        raise UserError(
            f"No word is left: none is in at least {filters.least} and at most "
            f"{int(filters.most)} documents. Lower --min-df or raise --max-df."
        )
    table = kept.drop_columns("reason").add_column(0, "word_id", pa.array(np.arange(len(kept))))
    return Vocabulary(table.cast(WORDS_SCHEMA).combine_chunks(), filtered.combine_chunks(), recipe)


def count_words(selection: Selection, batch: Tokenised) -> pa.Table:
    bags, size = batch.bags.take(selection.training(batch.bags)), len(batch.words)
    pairs = np.sort(owners_of(bags.offsets) << 32 | bags.words)
    once_per_document = pairs[np.diff(pairs, prepend=-1) != 0] & 0xFFFFFFFF
    counts = np.bincount(bags.words, minlength=size)
    columns = [
        batch.words,
        pa.repeat(CANDIDATE, size),
        counts,
        np.bincount(once_per_document, minlength=size),
    ]
    dropped = batch.dropped.append_column("documents", pa.nulls(len(batch.dropped), pa.int64()))
    return pa.concat_tables([pa.table(columns, schema=FILTERED_SCHEMA).filter(counts > 0), dropped])


def with_filter_reasons(filters: Filters, table: pa.Table) -> pa.Table:
    documents = table["documents"].fill_null(0)
    reason = pc.if_else(pc.greater(documents, filters.most), TOO_COMMON, CANDIDATE)
    reason = pc.if_else(pc.less(documents, filters.least), RARE, reason)
    reason = pc.if_else(filters.keeps(table), CANDIDATE, reason)
    reason = pc.if_else(pc.equal(table["reason"], CANDIDATE), reason, table["reason"])
    return table.set_column(1, "reason", reason)


def most_frequent(filters: Filters, table: pa.Table) -> pa.Table:
    """The most frequent candidates, the most frequent of the rest, and the other rare tokens."""
    is_candidate = pc.equal(table["reason"], CANDIDATE)
    candidates = table.filter(is_candidate).sort_by(BY_FREQUENCY)
    is_kept = np.asarray(filters.keeps(candidates))
    stays = is_kept | (np.cumsum(~is_kept) <= filters.size - is_kept.sum())
    beyond = candidates.filter(~stays)
    beyond = beyond.set_column(1, "reason", pa.repeat(_BEYOND, len(beyond)))
    rest = pa.concat_tables([table.filter(pc.invert(is_candidate)), beyond]).sort_by(BY_FREQUENCY)
    is_rare = pc.equal(rest["reason"], RARE)
    named = rest.filter(pc.or_(pc.invert(is_rare), spelled_rare(rest))).slice(0, MAX_FILTERED_WORDS)
    unnamed = with_rare_tokens(rest.slice(0, 0), rare_tokens(rest) - rare_tokens(named))
    parts = [candidates.filter(stays), named, unnamed]
    return pa.concat_tables(parts).combine_chunks()
