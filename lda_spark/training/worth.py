"""What topics are worth: the log-likelihood that the tokens would lose without them.

Each word of a document is predicted from the counts less its own occurrences there, so a topic
gains nothing by fitting noise. All of it is + - x / in one fixed order, as it steers the run.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lda_spark.arrays.layout import Array, offsets_of, run_sums
from lda_spark.arrays.portable import portable_log
from lda_spark.machine import cores
from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.leaving_out import LEAP, Documents, Estimates, losses_of
from lda_spark.training.sample import TokenSample

_PARTS = 8
"""Of the sample, whatever the number of threads."""

_SMOOTHING = 100.0
"""Each topic's words are smoothed by so many tokens of the corpus's own mixture."""


@dataclass(frozen=True)
class Evidence:
    """A sample of the tokens, in an order that no partitioning changes."""

    documents: Documents

    @staticmethod
    def of(sample: TokenSample) -> Evidence:
        keys, rows = np.unique(sample.cells[0], return_inverse=True)
        topics, counts = sample.cells[1:].astype(np.int64)
        cells = Counts.of_cells(rows, topics, counts, len(keys))
        owners = np.searchsorted(keys, sample.tokens[0])
        words, assignments = sample.tokens[1:].astype(np.int64)
        tokens = np.sort((owners << 24 | words) << 16 | assignments)
        offsets = offsets_of(np.bincount(owners, minlength=len(keys)))
        return Evidence(Documents(cells, offsets, tokens >> 16 & 0xFFFFFF, tokens & 0xFFFF))

    @property
    def document_counts(self) -> DocumentCounts:
        offsets, topics, counts = self.documents.doc_topic
        lengths = run_sums(counts, offsets.astype(np.int64))
        return DocumentCounts(Histogram.of(counts << 16 | topics), Histogram.of(lengths))


class Worth(NamedTuple):
    """Losses are in nats per token of the corpus."""

    deletion: Array
    """By topic, if its words were shared out among the others."""

    merge: Array
    """By pair, if the two were one."""

    heirs: Array
    """By topic, the one that would get the most of its tokens."""


def worth_of(evidence: Evidence, word_topic: Counts, alpha: Array, pairs: Array) -> Worth:
    """`pairs` is int64 [pairs, 2]. There must be two topics or more."""
    topics, totals = len(alpha), word_topic.topic_totals(len(alpha))
    word_counts = run_sums(word_topic.values, word_topic.offsets.astype(np.int64))
    tokens = int(word_counts.sum())
    smoothing = word_counts * (_SMOOTHING / tokens)
    estimates = Estimates(word_topic, smoothing, totals + _SMOOTHING, totals / tokens, alpha)
    nats, bequests = np.zeros(topics + len(pairs)), np.zeros((topics, topics))
    measure = partial(losses_of, evidence.documents, estimates, pairs)
    with ThreadPoolExecutor(cores()) as pool:
        for losses in pool.map(measure, range(_PARTS), [_PARTS] * _PARTS):
            nats += portable_log(losses.ratios) + losses.leaps * portable_log(np.array(LEAP))
            bequests += losses.bequests
    nats /= len(evidence.documents.words)
    np.fill_diagonal(bequests, -1)
    return Worth(nats[:topics], nats[topics:], bequests.argmax(axis=1))
