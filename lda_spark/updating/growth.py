"""A vocabulary that grows with each batch, by the counts of all batches."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array
from lda_spark.corpus.tallies import summed
from lda_spark.corpus.vocabulary import (
    BY_FREQUENCY,
    CANDIDATE,
    MAX_FILTERED_WORDS,
    WORD_AND_REASON,
    Filters,
    most_frequent,
    vocabulary_of,
    with_filter_reasons,
)
from lda_spark.model.rare_words import rare_tokens, with_rare_tokens, word_hashes
from lda_spark.model.vocabulary import FILTERED_SCHEMA, Vocabulary
from lda_spark.protocols.batches import Batches
from lda_spark.settings.text import TextSettings

_TOO_COMMON = "max-df"
_FREQUENCY_REASONS = pa.array([_TOO_COMMON, "max-vocabulary"])


def collect_counts(counts: Batches[pa.Table], old: Vocabulary, settings: TextSettings) -> pa.Table:
    """The counts of the words that `old` has met, and of as many others as could be kept."""
    met = pa.chunked_array([*old.table["word"].chunks, *old.filtered["word"].chunks], pa.string())
    room = settings.max_vocabulary + MAX_FILTERED_WORDS
    waiting = old.waiting["hash"]

    def bounded(*tables: pa.Table) -> pa.Table:
        table = pa.concat_tables(tables)
        if len(table) <= room:
            return table
        is_met = pc.or_(pc.is_in(table["word"], met), pc.is_in(word_hashes(table["word"]), waiting))
        others = table.filter(pc.invert(is_met)).sort_by(BY_FREQUENCY).slice(0, room)
        return pa.concat_tables([table.filter(is_met), others]).combine_chunks()

    return counts.map(bounded).reduce(bounded, FILTERED_SCHEMA.empty_table())


def grown(old: Vocabulary, batch: pa.Table, settings: TextSettings, documents: int) -> Vocabulary:
    """`batch` has the new documents' counts, and `documents` is the number in all batches.

    Only the cap removes a word that the topics have. A word is admitted only by a batch that has
    it, since no topic would know it otherwise.
    """
    old, recalled = _recall(old.without_rare_words(), batch)
    inside = old.table.drop_columns("word_id")
    inside = inside.add_column(1, "reason", pa.repeat(CANDIDATE, len(inside)))
    is_reopened = pc.and_(
        pc.is_in(old.filtered["reason"], _FREQUENCY_REASONS),
        pc.is_in(old.filtered["word"], batch["word"]),
    )
    outside = _with_reasons(
        old.filtered, pc.if_else(is_reopened, CANDIDATE, old.filtered["reason"])
    )
    parts = inside, outside, recalled, batch
    [counts] = summed(WORD_AND_REASON, (part.cast(FILTERED_SCHEMA) for part in parts))

    filters = replace(Filters.of(settings, documents), kept=old.recipe.keep_words)
    reasons = with_filter_reasons(filters, counts)["reason"]
    is_spared = pc.is_in(counts["word"], inside["word"])
    if settings.max_df is None:
        # A word that is suddenly in most documents is a large batch's subject, not a stop word.
        common = old.filtered.filter(pc.equal(old.filtered["reason"], _TOO_COMMON))["word"]
        is_subject = pc.and_not(pc.equal(reasons, _TOO_COMMON), pc.is_in(counts["word"], common))
        is_spared = pc.or_(is_spared, is_subject)
    counts = _with_reasons(counts, pc.if_else(is_spared, counts["reason"], reasons))
    new = vocabulary_of(most_frequent(filters, counts), filters, old.recipe)
    # A word that comes once a day has to wait from its first document on.
    new = replace(new, waiting=old.waiting).without_rare_words(least_documents=1)
    return new.remembering(settings.rare_word_memory)


def _recall(old: Vocabulary, batch: pa.Table) -> tuple[Vocabulary, pa.Table]:
    """`old` a batch later, less the waiting words that the batch spells, and their counts."""
    met = batch.filter(pc.equal(batch["reason"], CANDIDATE))
    hashes = word_hashes(met["word"])
    earlier = old.waiting.take(pc.index_in(hashes, old.waiting["hash"]))
    columns = [met["word"], met["reason"], earlier["count"], earlier["documents"]]
    recalled = pa.table(columns, schema=FILTERED_SCHEMA).drop_null()
    others = old.waiting.filter(pc.invert(pc.is_in(old.waiting["hash"], hashes)))
    others = others.set_column(3, "age", pa.array(others["age"].to_numpy() + 1))
    tokens = rare_tokens(old.filtered) - int(recalled["count"].to_numpy().sum())
    return replace(old, filtered=with_rare_tokens(old.filtered, tokens), waiting=others), recalled


def counts_by_id(vocabulary: Vocabulary, batch: pa.Table) -> Array:
    """How often the batch has each of the vocabulary's words."""
    batch = batch.filter(pc.equal(batch["reason"], CANDIDATE))
    places = pc.index_in(vocabulary.table["word"], batch["word"])
    return np.asarray(batch["count"].take(places).fill_null(0))


def _with_reasons(table: pa.Table, reasons: pa.ChunkedArray) -> pa.Table:
    return table.set_column(1, "reason", reasons)
