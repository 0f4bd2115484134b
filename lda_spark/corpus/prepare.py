"""From documents to a corpus: bags of word ids, their vocabulary, and what was read."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lda_spark.arrays.bags import MAX_DOCUMENT_TOKENS, Bags
from lda_spark.arrays.layout import Array, run_sums
from lda_spark.corpus.census import Census, take_census
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.phrases import with_phrases
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised, filtered_again, tokenised
from lda_spark.corpus.vocabulary import suited_vocabulary, word_counts
from lda_spark.errors import UserError
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Engine
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.training.plan import CorpusSize

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """Tokenised documents, of which `selection` picks those to train on."""

    engine: Engine
    batches: Batches[Tokenised]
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

    origin: str = "The input"


@dataclass(frozen=True)
class Corpus:
    """Bags of the vocabulary's word ids."""

    engine: Engine
    vocabulary: Vocabulary
    training: Batches[Bags]
    word_counts: Array
    """Of the training documents."""

    size: CorpusSize
    fingerprint: str
    """Of the training documents' words."""

    documents: dict[str, int] = field(default_factory=dict)
    """As in `Reading`, but a document with no word of the vocabulary is `empty` too."""


def recipe_for(
    documents: Documents, settings: TextSettings, stop_words: Sequence[str] = ()
) -> TextRecipe:
    """For `read_documents`, which completes it. Phrases take a pass over the input."""
    if documents.tokenised:
        if stop_words or settings.phrases or set(settings.language) - {"auto", "none"}:
            log.warning(
                "Ready-made tokens are taken as they are: --language, --stop-words and --phrases "
                "don't apply."
            )
        return TextRecipe.for_tokens()
    recipe = starting_recipe(settings, stop_words)
    return with_phrases(documents, recipe, settings) if settings.phrases else recipe


@contextmanager
def read_documents(
    documents: Documents, recipe: TextRecipe, sample: SampleSettings, seed: int
) -> Iterator[Reading]:
    """One pass over the input, whose result stays cached inside the `with`."""
    with ExitStack() as cleanup:
        first_cache = cleanup.enter_context(ExitStack())
        batches = first_cache.enter_context(tokenised(documents, recipe).cached())
        selection = Selection(seed, sample.holdout)
        census = take_census(batches, selection)
        awaited = recipe.awaits_languages
        recipe = recipe.with_languages_of(census.commonest, census.tokens)
        if awaited and recipe.language_lists:
            batches = cleanup.enter_context(filtered_again(batches, recipe).cached())
            census = take_census(batches, selection)
            first_cache.close()
        if sample.max_documents and census.used > sample.max_documents:
            selection = selection.limited(batches.map(lambda b: b.bags), sample.max_documents)
            census = take_census(batches, selection)
        if census.overlong_documents:
            raise UserError(
                f"A document has more than {MAX_DOCUMENT_TOKENS:,} words, which is the limit. "
                "Split it, or leave it out with --where."
            )
        words_hash = census.words_hash % 2**64
        yield Reading(
            documents.rows.engine,
            batches,
            recipe,
            selection,
            {kind: getattr(census, kind) for kind in ("read", "empty", "held_out", "used")},
            f"{words_hash:016x}",
            f"{words_hash:016x}{census.rows_hash}",
            tuple(_notes(recipe, census)),
            documents.rows.provenance.origin,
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
    with word_counts(reading.batches, reading.selection).cached() as counts:
        return suited_vocabulary(counts, settings, used, reading.recipe)


def corpus_of(reading: Reading, vocabulary: Vocabulary) -> Corpus:
    """`vocabulary` must have been counted on this reading."""
    words, selection = vocabulary.without_filtered(), reading.selection
    emptied = reading.batches.map(partial(_emptied, words, selection))
    changes = emptied.reduce(np.add, np.zeros(4, np.int64)).tolist()
    documents = {
        kind: count + change
        for (kind, count), change in zip(reading.documents.items(), changes, strict=True)
    }
    counts = vocabulary.table["count"].to_numpy()
    return Corpus(
        reading.engine,
        vocabulary,
        reading.batches.map(partial(_training_bags, words, selection)),
        counts,
        CorpusSize(reading.documents["used"], int(counts.sum()), len(vocabulary)),
        f"{reading.content_fingerprint} {selection}",
        documents,
    )


def _training_bags(vocabulary: Vocabulary, selection: Selection, batch: Tokenised) -> Bags:
    return batch.bags.take(selection.training(batch.bags)).translated(
        vocabulary.ids_of(batch.words)
    )


def _emptied(vocabulary: Vocabulary, selection: Selection, batch: Tokenised) -> Array:
    """How the documents with no word of the vocabulary change `Reading.documents`."""
    bags, is_known = batch.bags, vocabulary.ids_of(batch.words) >= 0
    is_empty = (run_sums(is_known[bags.words], bags.offsets) == 0) & (bags.lengths > 0)
    kinds = selection.held_out(bags), selection.training(bags)
    return np.array([0, is_empty.sum(), *(-(is_empty & kind).sum() for kind in kinds)])
