"""What the words of short texts say of their subject.

A short text is mostly about one thing, and a few words that could be from anywhere easily outvote
the one that tells. So each word is also counted under the top topic of the texts that have it. A
word of many subjects then gets a small vote. The topics themselves stay as they were sampled.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import Reading
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.model.model import Model
from lda_spark.model.perplexity import documents_at_once
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import (
    SUBJECTS_SCHEMA,
    WORD_SUBJECTS,
    cells_of,
    summed_cells,
    votes_of,
)
from lda_spark.sampling.inference import infer_weights

_SAMPLE_TOKENS, _MAX_WORK = 1_000_000, 200_000_000
"""Work is tokens times topics."""

_ROUNDS, _STEPS = 3, 3
_LEAST_COUNT = 0.01
_MIXED_BELOW = 0.5
"""Where the top topic has less of most texts, the texts aren't about one thing."""


def word_subjects(model: Model, reading: Reading, parent: Model | None) -> pa.Table:
    """`parent` has the same topics, and its table fades as its counts have."""
    topics, tokens = model.topics, model.manifest.tokens or 1
    fraction = min(1, min(_SAMPLE_TOKENS, _MAX_WORK / len(topics)) / tokens)
    if parent and not len(parent.tables[WORD_SUBJECTS]):
        return SUBJECTS_SCHEMA.empty_table()
    sampling = partial(_sample, model.vocabulary.without_filtered(), reading.selection, fraction)
    sample = Bags.join(reading.distinct.map(sampling).collect())
    leaders, weights = _leaders(sample, topics)
    if not parent and 2 * np.count_nonzero(weights < _MIXED_BELOW) > len(sample):
        return SUBJECTS_SCHEMA.empty_table()
    # An update's one batch is too little to judge the words by, so it gets no further rounds.
    for _ in range(0 if parent else _ROUNDS - 1):
        leaders, _ = _leaders(sample, _by_subject(sample, leaders, fraction, topics))
    words, own, counts = cells_of(_by_subject(sample, leaders, fraction, topics).word_topic)
    spellings = model.vocabulary.table["word"]
    table = pa.table([spellings.take(words), own, counts], schema=SUBJECTS_SCHEMA)
    return _with_earlier(table, model, parent) if parent else table


def _sample(
    vocabulary: Vocabulary, selection: Selection, fraction: float, batch: Tokenised
) -> Bags:
    is_drawn = fractions(keyed(batch.bags.keys, "subjects")) < fraction
    bags = batch.bags.take(is_drawn & selection.training(batch.bags))
    bags = bags.translated(vocabulary.ids_of(batch.words))
    return bags.take(bags.lengths > 0)


def _leaders(bags: Bags, topics: Topics) -> tuple[Array, Array]:
    """Each document's top topic and its share of the votes."""
    leaders, shares = np.zeros(len(bags), np.int64), np.zeros(len(bags))
    # With a prior that is next to nothing, the weights are those of the votes alone.
    phi = replace(topics, alpha=np.full(len(topics), 1e-4)).phi
    votes, most = votes_of(topics), documents_at_once(topics)
    for start in range(0, len(bags), most):
        rows = np.arange(start, min(start + most, len(bags)))
        weights = infer_weights(bags.take(rows), phi, _STEPS, votes)
        leaders[rows], shares[rows] = weights.argmax(axis=1), weights.max(axis=1)
    return leaders, shares


def _by_subject(sample: Bags, leaders: Array, fraction: float, topics: Topics) -> Topics:
    owners, ones = np.repeat(leaders, sample.lengths), np.ones(len(sample.words))
    counts = summed_cells(sample.words, owners, ones, topics.word_topic.words)
    return replace(topics, word_topic=counts._replace(values=counts.values / fraction))


def _with_earlier(table: pa.Table, model: Model, parent: Model) -> pa.Table:
    before, after = (float(np.cumsum(each.topics.totals)[-1]) for each in (parent, model))
    kept = max(0, after - (model.manifest.tokens or 0)) / before
    earlier = parent.tables[WORD_SUBJECTS]
    earlier = earlier.set_column(2, "count", pc.multiply(earlier["count"], kept))
    both = pa.concat_tables([earlier, table])
    spellings = model.vocabulary.table["word"]
    ids = pc.index_in(both["word"], spellings).fill_null(-1).to_numpy()
    columns = (column[ids >= 0] for column in (ids, *map(np.asarray, both.columns[1:])))
    words, topics, counts = cells_of(summed_cells(*columns, words=len(spellings)))  # type: ignore[misc]
    table = pa.table([spellings.take(words), topics, counts], schema=SUBJECTS_SCHEMA)
    return table.filter(counts >= _LEAST_COUNT)
