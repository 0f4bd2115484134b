"""From documents to a corpus: bags of word ids, their vocabulary, and what was read."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
from pyspark import RDD
from pyspark.sql import SparkSession

from lda_spark.cluster.sums import total
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.sources import explain_read_errors, read_word_list
from lda_spark.corpus.tokenised import Tokenised, tokenised
from lda_spark.corpus.vocabulary import Filters, choose_vocabulary, word_counts
from lda_spark.errors import UserError
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.bags import Bags
from lda_spark.sampling.layout import Array
from lda_spark.sampling.streams import keyed
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.training.plan import CorpusSize

MAX_DOCUMENT_TOKENS = 2**24
"""The kernels keep a document's counts as float32."""


@dataclass(frozen=True)
class Reading:
    """Tokenised documents, of which `selection` picks those to train on."""

    spark: SparkSession
    batches: RDD[Tokenised]
    recipe: TextRecipe
    selection: Selection
    documents: dict[str, int]
    """How many were `read`, `empty`, `held_out` and `used`."""

    content_fingerprint: str
    """Of the documents' words alone."""

    fingerprint: str
    """Of the rows whole: ids, kept columns and content."""


@dataclass(frozen=True)
class Corpus:
    """Bags of the vocabulary's word ids."""

    spark: SparkSession
    vocabulary: Vocabulary
    training: RDD[Bags]
    held_out: RDD[Bags]
    word_counts: Array
    """Of the training documents."""

    size: CorpusSize
    fingerprint: str
    """Of the training documents' words."""


def recipe_for(documents: Documents, settings: TextSettings) -> TextRecipe:
    if documents.tokenised:
        return TextRecipe.for_tokens()
    spark = documents.frame.sparkSession
    own = read_word_list(spark, settings.stop_words, "--stop-words") if settings.stop_words else []
    return starting_recipe(settings, own)


@contextmanager
def read_documents(
    documents: Documents, recipe: TextRecipe, sample: SampleSettings, seed: int
) -> Iterator[Reading]:
    """One pass over the input, whose result stays cached inside the `with`."""
    batches = tokenised(documents, recipe)
    try:
        selection = Selection(seed, sample.holdout)
        with explain_read_errors():
            census = _census(batches, selection)
        if sample.max_documents and census[3] > sample.max_documents:
            selection = selection.limited(batches.map(lambda b: b.bags), sample.max_documents)
            census = _census(batches, selection)
        *counts, too_long, words_hash, rows_hash = census
        if too_long:
            raise UserError(
                f"A document has more than {MAX_DOCUMENT_TOKENS:,} words, which is the limit. "
                "Split it, or leave it out with --where."
            )
        yield Reading(
            documents.frame.sparkSession,
            batches,
            recipe,
            selection,
            dict(zip(("read", "empty", "held_out", "used"), counts, strict=True)),
            f"{words_hash:016x}",
            f"{words_hash:016x}{rows_hash:016x}",
        )
    finally:
        batches.unpersist()


def build_vocabulary(reading: Reading, settings: TextSettings) -> Vocabulary:
    read, empty, _, used = reading.documents.values()
    if not read:
        raise UserError("The input has no documents. Check --input and --where.")
    if read == empty:
        raise UserError(
            f"None of the {read:,} documents has a word: they are empty or hold only stop words. "
            "Check --text-column, or keep stop words with --language none."
        )
    if not used:
        raise UserError(
            "No document is left to train on. Lower --holdout or raise --max-documents."
        )
    counts = word_counts(reading.batches, reading.selection)
    return choose_vocabulary(counts, Filters.of(settings, used), reading.recipe)


@contextmanager
def open_corpus(reading: Reading, vocabulary: Vocabulary) -> Iterator[Corpus]:
    """`vocabulary` must have been counted on this reading."""
    bare = Vocabulary(vocabulary.table, vocabulary.filtered.schema.empty_table(), TextRecipe())
    shared = reading.spark.sparkContext.broadcast(bare)

    def translated(picks: Callable[[Bags], Array]) -> RDD[Bags]:
        def translate(batch: Tokenised) -> Bags:
            return batch.bags.take(picks(batch.bags)).translated(shared.value.ids_of(batch.words))

        return reading.batches.map(translate)

    with ExitStack() as cleanup:
        cleanup.callback(shared.destroy)
        counts = vocabulary.table["count"].to_numpy()
        size = CorpusSize(reading.documents["used"], int(counts.sum()), len(vocabulary))
        training, held_out = map(
            translated, (reading.selection.training, reading.selection.held_out)
        )
        fingerprint = f"{reading.content_fingerprint} {reading.selection}"
        yield Corpus(reading.spark, vocabulary, training, held_out, counts, size, fingerprint)


def _census(batches: RDD[Tokenised], selection: Selection) -> list[int]:
    counted = batches.map(partial(_count_documents, selection))
    return total(counted, zero=np.zeros(7, np.uint64)).tolist()  # type: ignore[no-any-return]


def _count_documents(selection: Selection, batch: Tokenised) -> Array:
    bags = batch.bags
    kinds = (
        bags.lengths == 0,
        selection.held_out(bags),
        selection.training(bags),
        bags.lengths > MAX_DOCUMENT_TOKENS,
    )
    hashes = (int(keyed(bags.keys, "content").sum()), batch.rows_hash % 2**64)
    return np.array([len(bags), *map(np.count_nonzero, kinds), *hashes], np.uint64)
