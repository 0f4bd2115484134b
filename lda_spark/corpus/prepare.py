"""From documents to a corpus: bags of word ids, their vocabulary, and what was read."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import numpy as np
from pyspark import RDD
from pyspark.sql import SparkSession

from lda_spark.arrays.bags import MAX_DOCUMENT_TOKENS, Bags
from lda_spark.arrays.layout import Array, run_sums
from lda_spark.corpus.census import Census, take_census
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.phrases import with_phrases
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised, filtered_again, tokenised
from lda_spark.corpus.vocabulary import suited_vocabulary, word_counts
from lda_spark.engines.spark.broadcasts import releasing_broadcasts
from lda_spark.engines.spark.sources import explain_read_errors, read_word_list
from lda_spark.engines.spark.sums import total
from lda_spark.errors import UserError
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.training.plan import CorpusSize

log = logging.getLogger(__name__)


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

    notes: tuple[str, ...] = ()
    """Sentences for the run's summary, beside those of `Documents`."""

    origin: str = Documents.origin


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

    reading: Reading

    documents: dict[str, int] = field(default_factory=dict)
    """As in `Reading`, but a document with no word of the vocabulary is `empty` too."""


def recipe_for(documents: Documents, settings: TextSettings) -> TextRecipe:
    """For `read_documents`, which completes it. Phrases take a pass over the input."""
    if documents.tokenised:
        if settings.stop_words or settings.phrases or set(settings.language) - {"auto", "none"}:
            log.warning(
                "Ready-made tokens are taken as they are: --language, --stop-words and --phrases "
                "don't apply."
            )
        return TextRecipe.for_tokens()
    spark = documents.frame.sparkSession
    own = read_word_list(spark, settings.stop_words, "--stop-words") if settings.stop_words else []
    recipe = starting_recipe(settings, own)
    return with_phrases(documents, recipe, settings) if settings.phrases else recipe


@contextmanager
def read_documents(
    documents: Documents, recipe: TextRecipe, sample: SampleSettings, seed: int
) -> Iterator[Reading]:
    """One pass over the input, whose result stays cached inside the `with`."""
    with ExitStack() as cleanup:
        cleanup.enter_context(releasing_broadcasts(documents.frame.sparkSession))
        batches = tokenised(documents, recipe)
        cleanup.callback(batches.unpersist)
        selection = Selection(seed, sample.holdout)
        with explain_read_errors():
            census = take_census(batches, selection)
        awaited = recipe.awaits_languages
        recipe = recipe.with_languages_of(census.commonest, census.tokens)
        if awaited and recipe.language_lists:
            unfiltered, batches = batches, filtered_again(batches, recipe)
            cleanup.callback(batches.unpersist)
            census = take_census(batches, selection)
            unfiltered.unpersist()
        if sample.max_documents and census.used > sample.max_documents:
            selection = selection.limited(batches.map(lambda b: b.bags), sample.max_documents)
            census = take_census(batches, selection)
        if census.overlong_documents:
            raise UserError(
                f"A document has more than {MAX_DOCUMENT_TOKENS:,} words, which is the limit. "
                "Split it, or leave it out with --where."
            )
        words_hash, rows_hash = census.words_hash % 2**64, census.rows_hash % 2**64
        yield Reading(
            documents.frame.sparkSession,
            batches,
            recipe,
            selection,
            {kind: getattr(census, kind) for kind in ("read", "empty", "held_out", "used")},
            f"{words_hash:016x}",
            f"{words_hash:016x}{rows_hash:016x}",
            tuple(_notes(recipe, census)),
            documents.origin,
        )


def _notes(recipe: TextRecipe, census: Census) -> Iterator[str]:
    if set(recipe.languages) - {"en"}:
        yield f"Stop words were removed for: {', '.join(recipe.languages)} (--language)."
    if recipe.phrases:
        yield f"Phrases: {len(recipe.phrases):,}."
    if census.overlong_words:
        yield f"Over-long words dropped: {census.overlong_words:,}."


def build_vocabulary(reading: Reading, settings: TextSettings) -> Vocabulary:
    read, empty, _, used = reading.documents.values()
    if not read:
        raise UserError(f"{reading.origin} has no documents. Check --input and --where.")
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
    return suited_vocabulary(counts, settings, used, reading.recipe)


@contextmanager
def open_corpus(reading: Reading, vocabulary: Vocabulary) -> Iterator[Corpus]:
    """`vocabulary` must have been counted on this reading."""
    shared = reading.spark.sparkContext.broadcast(vocabulary.without_filtered())
    selection = reading.selection

    def translated(picks: Callable[[Bags], Array]) -> RDD[Bags]:
        def translate(batch: Tokenised) -> Bags:
            return batch.bags.take(picks(batch.bags)).translated(shared.value.ids_of(batch.words))

        return reading.batches.map(translate)

    def emptied(batch: Tokenised) -> Array:
        bags, is_known = batch.bags, shared.value.ids_of(batch.words) >= 0
        is_empty = (run_sums(is_known[bags.words], bags.offsets) == 0) & (bags.lengths > 0)
        kinds = selection.held_out(bags), selection.training(bags)
        return np.array([0, is_empty.sum(), *(-(is_empty & kind).sum() for kind in kinds)])

    with ExitStack() as cleanup:
        cleanup.callback(shared.destroy)
        changes = total(reading.batches.map(emptied), zero=np.zeros(4, np.int64)).tolist()
        documents = {
            kind: count + change
            for (kind, count), change in zip(reading.documents.items(), changes, strict=True)
        }
        counts = vocabulary.table["count"].to_numpy()
        size = CorpusSize(reading.documents["used"], int(counts.sum()), len(vocabulary))
        training, held_out = map(
            translated, (reading.selection.training, reading.selection.held_out)
        )
        fingerprint = f"{reading.content_fingerprint} {reading.selection}"
        yield Corpus(
            reading.spark,
            vocabulary,
            training,
            held_out,
            counts,
            size,
            fingerprint,
            reading,
            documents,
        )
