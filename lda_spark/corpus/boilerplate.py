"""Finding the passages that many distinct documents repeat, and taking them out.

They are found in a sample of bounded size, chosen by key. So a passage counts as boilerplate if
ten documents have it, or in a large corpus about one in 2,000.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array, owners_of, run_sums
from lda_spark.corpus.copies import Distinct
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.protocols.batches import Batches
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import (
    ENDING_LENGTHS,
    RUN_LENGTH,
    SPARE_BITS,
    RunSet,
    ending_starts,
    in_boilerplate,
    runs_from,
)
from lda_spark.text.words import BOILERPLATE

LEAST_DOCUMENTS = 10
MAX_RUNS = 100_000

_SAMPLE_DOCUMENTS, _SAMPLE_TOKENS = 20_000, 8_000_000
_ENDING_SHARE = 0.05
"""Few words recur by chance, or as a name, so an ending must close this share of the documents."""

_KEY_BITS = np.uint64(2**SPARE_BITS - 1)


def find_boilerplate(
    batches: Batches[Tokenised], distinct: Distinct, known: RunSet
) -> RunSet | None:
    """The documents' repeated runs, the commonest first, and then those `known` that have room.

    None if most documents have nothing else. Then the passages are what the corpus says.
    """
    if distinct.documents < LEAST_DOCUMENTS:
        return known
    fraction = min(1, _SAMPLE_DOCUMENTS / distinct.documents, _SAMPLE_TOKENS / distinct.tokens)
    runs, endings = zip(*batches.map_partitions(partial(_sample, fraction)).collect(), strict=True)
    least_endings = max(LEAST_DOCUMENTS, _ENDING_SHARE * fraction * distinct.documents)
    found = np.append(_repeated(endings, least_endings), _repeated(runs, LEAST_DOCUMENTS))
    if np.isin(found, known.hashes).all():
        return known
    both = RunSet.of(np.append(found, known.hashes[~np.isin(known.hashes, found)])[:MAX_RUNS])
    emptied = batches.map(partial(_emptied_keys, both, fraction))
    lost = len(emptied.reduce(np.union1d, np.empty(0, np.uint64)))
    return None if 2 * lost > fraction * distinct.documents else both


def without_boilerplate(recipe: TextRecipe, batch: Tokenised) -> Tokenised:
    """What tokenising would give with the recipe's boilerplate."""
    bags = batch.bags
    is_lost = recipe.in_boilerplate(batch.word_hashes.take(bags.words), bags.offsets)
    return batch.without_tokens(is_lost, BOILERPLATE) if is_lost.any() else batch


def _sampled(fraction: float, bags: Bags) -> Bags:
    return bags.take(fractions(keyed(bags.keys, "passages")) < fraction)


def _emptied_keys(boilerplate: RunSet, fraction: float, batch: Tokenised) -> Array:
    bags = _sampled(fraction, batch.bags)
    is_lost = in_boilerplate(boilerplate, batch.word_hashes.take(bags.words), bags.offsets)
    is_emptied = (run_sums(is_lost, bags.offsets) == bags.lengths) & (bags.lengths > 0)
    return np.unique(bags.keys[is_emptied])


def _sample(fraction: float, batches: Iterable[Tokenised]) -> Iterator[tuple[Array, Array]]:
    """Hashes of runs and of endings, with a part of their document's key in the spare bits."""
    runs = endings = np.empty(0, np.uint64)
    for batch in batches:
        bags = _sampled(fraction, batch.bags)
        tokens, owners = batch.word_hashes.take(bags.words), owners_of(bags.offsets)
        marks = (bags.keys & _KEY_BITS).take(owners)
        found = runs_from(tokens, None, RUN_LENGTH)
        found |= marks[: len(found)]
        runs = _distinct([runs, found[_is_passage(bags, owners, len(found))]])
        for length in ENDING_LENGTHS:
            starts = ending_starts(bags.offsets, length)
            starts = starts[tokens[starts] != tokens[starts + 1]]
            endings = _distinct([endings, runs_from(tokens, starts, length) | marks[starts]])
    yield runs, endings


def _is_passage(bags: Bags, owners: Array, count: int) -> Array:
    """Which of the first runs lie in one document, and aren't word counts written out as text."""
    stutters = np.zeros(count, np.uint8)
    is_repeat = bags.words[1:] == bags.words[:-1]
    for step in range(RUN_LENGTH - 1):
        stutters += is_repeat[step : step + count]
    return (owners[:count] == owners[len(owners) - count :]) & (stutters < 2)  # type: ignore[no-any-return]


def _distinct(parts: Iterable[Array]) -> Array:
    values = np.concatenate(list(parts))
    values.sort()
    is_new = np.ones(len(values), np.bool_)
    is_new[1:] = values[1:] != values[:-1]
    return values[is_new]


def _repeated(parts: Iterable[Array], least: float) -> Array:
    """The runs that so many documents have, the commonest first."""
    runs, reach = _distinct(parts) & ~_KEY_BITS, int(np.ceil(least)) - 1
    repeated, counts = np.unique(runs[reach:][runs[reach:] == runs[:-reach]], return_counts=True)
    return repeated[np.argsort(-counts, kind="stable")]
