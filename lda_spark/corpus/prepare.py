"""From documents to a corpus: bags of word ids, their vocabulary, and what was read."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from lda_spark.arrays.bags import MAX_DOCUMENT_TOKENS, Bags
from lda_spark.arrays.layout import Array, run_sums
from lda_spark.corpus.boilerplate import find_boilerplate, without_boilerplate
from lda_spark.corpus.census import Census, take_census
from lda_spark.corpus.copies import count_distinct, without_copies
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.ids import doubts_about_ids
from lda_spark.corpus.phrases import with_phrases
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised, filtered_again, tokenised
from lda_spark.corpus.vocabulary import TOO_COMMON, suited_vocabulary, word_counts
from lda_spark.errors import UserError, some_of
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Engine
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings
from lda_spark.store.digests import digest
from lda_spark.text.recipe import TextRecipe, starting_recipe
from lda_spark.training.plan import CorpusSize

_WORDS_NAMED = 40
_NOTHING_BUT_PASSAGES = "Repeated passages were kept, since most documents have nothing else."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """Tokenised documents, of which `selection` picks those to train on."""

    engine: Engine
    batches: Batches[Tokenised]
    """Every row, for scoring."""

    distinct: Batches[Tokenised]
    """With copies counted once, for training and measuring. They may lack the carried columns."""

    recipe: TextRecipe
    selection: Selection
    documents: dict[str, int]
    """How many were `read`, `empty`, `held_out` and `used`, and any `copies` of those."""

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

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the run's summary, beside those of `Reading`."""
        filtered = self.vocabulary.filtered
        common = filtered["word"].filter(pc.equal(filtered["reason"], TOO_COMMON)).to_pylist()
        named = some_of(common, _WORDS_NAMED)
        named += ", which filtered_words lists" * (len(common) > _WORDS_NAMED)
        note = f"Left out as too common (--max-df, --keep-words): {named}."
        return (note,) if common else ()


def recipe_for(
    documents: Documents,
    settings: TextSettings,
    stop_words: Sequence[str] = (),
    keep_words: Sequence[str] = (),
) -> TextRecipe:
    """For `read_documents`, which completes it. Phrases take a pass over the input."""
    if documents.tokenised:
        if stop_words or settings.phrases or set(settings.language) - {"auto", "none"}:
            log.warning(
                "Ready-made tokens are taken as they are: --language, --stop-words and --phrases "
                "don't apply."
            )
        return TextRecipe.for_tokens(keep_words)
    recipe = starting_recipe(settings, stop_words, keep_words)
    return with_phrases(documents, recipe, settings) if settings.phrases else recipe


@contextmanager
def read_documents(
    documents: Documents,
    recipe: TextRecipe,
    sample: SampleSettings,
    seed: int,
    finds_boilerplate: bool = True,
) -> Iterator[Reading]:
    """One pass over the input, or two if its language decides the spelling, cached in the `with`.

    The reading's recipe has gained the languages of these documents, and any boilerplate that was
    found in them.
    """
    selection = Selection(seed, sample.holdout)
    with closing(_Latest(selection)) as latest, ExitStack() as cleanup:
        batches, census = latest.cache(tokenised(documents, replace(recipe, boilerplate=None)))
        first, recipe = recipe, recipe.with_languages_of(census.commonest, census.tokens)
        if recipe.rules != first.rules:
            batches, census = latest.cache(tokenised(documents, replace(recipe, boilerplate=None)))
        elif first.awaits_languages and recipe.language_lists:
            batches, census = latest.cache(filtered_again(batches, recipe))
        if census.overlong_documents:
            raise UserError(
                f"A document has more than {MAX_DOCUMENT_TOKENS:,} words, which is the limit. "
                "Split it, or leave it out with --where."
            )
        # With the boilerplate, so that a batch is known again whatever has been learned since.
        words_hash = f"{census.words_hash % 2**64:016x}"

        doubts = list(doubts_about_ids(documents, batches, census.read))
        notes, distinct = [], None
        if finds_boilerplate and recipe.boilerplate is not None and not documents.tokenised:
            distinct = count_distinct(batches)
            found = find_boilerplate(batches, distinct, recipe.boilerplate)
            if found is None:
                found, notes = recipe.boilerplate, [_NOTHING_BUT_PASSAGES]
            recipe = replace(recipe, boilerplate=found)
        if recipe.boilerplate and not documents.tokenised:
            batches, census = latest.cache(batches.map(partial(without_boilerplate, recipe)))
            distinct = None
        once = batches
        if recipe.counts_copies_once and not documents.tokenised:
            copies = without_copies(batches, distinct or count_distinct(batches))
            once = cleanup.enter_context(copies)

        counted = census if once is batches else take_census(once, selection)
        if sample.max_documents and counted.used > sample.max_documents:
            selection = selection.limited(once.map(lambda b: b.bags), sample.max_documents)
            counted = take_census(once, selection)
        yield Reading(
            documents.rows.engine,
            batches,
            once,
            recipe,
            selection,
            _document_counts(
                census.read,
                census.empty,
                census.read - counted.read,
                counted.held_out,
                counted.used,
            ),
            words_hash,
            f"{words_hash}{census.rows_hash}",
            (*doubts, *_notes(recipe, census, census.read - counted.read), *notes),
            documents.rows.provenance.origin,
        )


class _Latest:
    """Keeps cached the newest of several forms of the batches, each made of the one before."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._caches = selection, ExitStack()

    def cache(self, batches: Batches[Tokenised]) -> tuple[Batches[Tokenised], Census]:
        """The census fills the new cache, and then the old one goes."""
        with self._caches:
            self._caches = ExitStack()
            kept = self._caches.enter_context(batches.cached())
            return kept, take_census(kept, self._selection)

    def close(self) -> None:
        self._caches.close()


def _document_counts(
    read: int, empty: int, copies: int, held_out: int, used: int
) -> dict[str, int]:
    copied = {"copies": copies} if copies else {}
    return {"read": read, "empty": empty, **copied, "held_out": held_out, "used": used}


def _notes(recipe: TextRecipe, census: Census, copies: int) -> Iterator[str]:
    if 2 * census.empty > census.read:
        yield (
            f"Most rows have no text, or no word that counts: {census.empty:,} of {census.read:,}. "
            "Check --text-column."
        )
    if set(recipe.languages) - {"en"}:
        yield f"Stop words were removed for: {', '.join(recipe.languages)} (--language)."
    if recipe.phrases:
        yield f"Phrases: {len(recipe.phrases):,}."
    if census.overlong_words:
        yield f"Over-long words dropped: {census.overlong_words:,}."
    if copies:
        yield "Copies of a text count once in training, and all are scored (--keep-copies)."
    if census.boilerplate:
        share = census.boilerplate / (census.boilerplate + census.kept_tokens)
        yield (
            f"Boilerplate, which many documents repeat, was left out: {census.boilerplate:,} "
            f"tokens, {share:.1%} (--keep-boilerplate)."
        )


def build_vocabulary(reading: Reading, settings: TextSettings) -> Vocabulary:
    read, empty, used = (reading.documents[kind] for kind in ("read", "empty", "used"))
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
    with word_counts(reading.distinct, reading.selection).cached() as counts:
        return suited_vocabulary(counts, settings, used, reading.recipe)


def corpus_of(reading: Reading, vocabulary: Vocabulary) -> Corpus:
    """`vocabulary` must have been counted on this reading."""
    words, selection = vocabulary.without_filtered(), reading.selection

    def emptied(batches: Batches[Tokenised]) -> list[int]:
        counts = batches.map(partial(_emptied, words, selection))
        return list(map(int, counts.reduce(np.add, np.zeros(3, np.int64))))

    before, (once, held_out, used) = reading.documents, emptied(reading.distinct)
    rows = emptied(reading.batches)[0] if once and "copies" in before else once
    documents = _document_counts(
        before["read"],
        before["empty"] + rows,
        before.get("copies", 0) - (rows - once),
        before["held_out"] - held_out,
        before["used"] - used,
    )
    counts = vocabulary.table["count"].to_numpy()
    return Corpus(
        reading.engine,
        vocabulary,
        reading.distinct.map(partial(_training_bags, words, selection)),
        counts,
        CorpusSize(reading.documents["used"], int(counts.sum()), len(vocabulary)),
        f"{reading.content_fingerprint} {selection} {digest(reading.recipe.to_json())}",
        documents,
    )


def _training_bags(vocabulary: Vocabulary, selection: Selection, batch: Tokenised) -> Bags:
    return batch.bags.take(selection.training(batch.bags)).translated(
        vocabulary.ids_of(batch.words)
    )


def _emptied(vocabulary: Vocabulary, selection: Selection, batch: Tokenised) -> Array:
    """How many documents have no word of the vocabulary: in all, held out and to train on."""
    bags, is_known = batch.bags, vocabulary.ids_of(batch.words) >= 0
    is_empty = (run_sums(is_known[bags.words], bags.offsets) == 0) & (bags.lengths > 0)
    kinds = selection.held_out(bags), selection.training(bags)
    return np.array([is_empty.sum(), *((is_empty & kind).sum() for kind in kinds)])
