"""Finding the pairs of words that belong together, over all partitions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.portable import portable_log
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.tallies import scatter_by, summed_across
from lda_spark.corpus.vocabulary import Filters
from lda_spark.settings.text import TextSettings
from lda_spark.text.filtering import drop_stop_phrases
from lda_spark.text.languages import COMMONEST_WORDS
from lda_spark.text.phrases import COUNTS_SCHEMA, count_words_and_pairs
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import split_texts

MAX_PHRASES = 100_000

_BY_FREQUENCY = [("count", "descending"), ("first", "ascending"), ("second", "ascending")]
_OTHER_WORDS = ""


def with_phrases(documents: Documents, recipe: TextRecipe, settings: TextSettings) -> TextRecipe:
    """The recipe with the corpus's phrases, and its languages, since no phrase has a stop word."""
    counted = summed_across(documents.contents().map(partial(_count, recipe)), ["first", "second"])
    with counted.cached() as sums:
        counts = sums.map(_commonest_counts).reduce(Counter.__add__, Counter())
        tokens = counts.total()
        del counts[_OTHER_WORDS]
        counted_by, recipe = recipe.rules, recipe.with_languages_of(counts, tokens)
        if recipe.rules != counted_by:
            return with_phrases(documents, recipe, settings)
        # A pair lies with its first word. It takes that word's count along to its second.
        least_documents = Filters.of(settings, sums.map(_documents).reduce(int.__add__, 0)).least
        frequent = sums.map(partial(_with_first_counts, settings.phrase_min_count, least_documents))
        by_second = frequent.exchange(partial(scatter_by, "last"))
        scoring = by_second.map_partitions(partial(_scoring, tokens, settings.phrase_threshold))
        pairs = scoring.reduce(_most_frequent, COUNTS_SCHEMA.empty_table())
    phrases = zip(pairs["first"].to_pylist(), pairs["second"].to_pylist(), strict=True)
    return replace(recipe, phrases=frozenset(p for p in phrases if not any(map(recipe.judge, p))))


def _count(recipe: TextRecipe, texts: pa.Array) -> pa.Table:
    batch = drop_stop_phrases(split_texts(texts, recipe.rules), recipe)
    usable = np.array([not recipe.judge(word) for word in batch.words.to_pylist()], np.bool_)
    read = {"first": _OTHER_WORDS, "count": 0, "documents": len(texts)}
    parts = [
        count_words_and_pairs(batch, usable),
        pa.RecordBatch.from_pylist([read], COUNTS_SCHEMA),
    ]
    return pa.Table.from_batches(parts)


def _documents(sums: pa.Table) -> int:
    """The row that `_count` adds is the only one with documents and no second word."""
    return pc.sum(sums["documents"].filter(sums["second"].is_null())).as_py() or 0


def _commonest_counts(sums: pa.Table) -> Counter[str]:
    words = sums.filter(sums["second"].is_null())
    commonest = words.filter(pc.is_in(words["first"], pa.array(COMMONEST_WORDS)))
    counts = Counter(
        dict(zip(commonest["first"].to_pylist(), commonest["count"].to_pylist(), strict=True))
    )
    counts[_OTHER_WORDS] = (pc.sum(words["count"]).as_py() or 0) - counts.total()
    return counts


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
