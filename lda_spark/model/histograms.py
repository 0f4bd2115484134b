"""How often each count occurs: all that the likelihood and the priors need from the shards."""

from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.documents import doc_topic_cells


@dataclass(frozen=True)
class Histogram:
    """Distinct int64 `values`, rising, and how many `times` each occurs."""

    values: Array
    times: Array

    @staticmethod
    def of(values: Array) -> Histogram:
        distinct, times = np.unique(values, return_counts=True)
        return Histogram(distinct.astype(np.int64), times)

    def __add__(self, other: Histogram) -> Histogram:
        values, places = np.unique(np.append(self.values, other.values), return_inverse=True)
        times = np.zeros(len(values), np.int64)
        np.add.at(times, places, np.append(self.times, other.times))
        return Histogram(values, times)


@dataclass(frozen=True)
class DocumentCounts:
    """The non-zero doc_topic counts, each as `count << 16 | topic`, and the documents' lengths."""

    cells: Histogram
    lengths: Histogram

    @staticmethod
    def of(block: Block, assignments: Array) -> DocumentCounts:
        cells = doc_topic_cells(block, assignments)
        return DocumentCounts(Histogram.of(cells), Histogram.of(block.lengths))

    def __add__(self, other: DocumentCounts) -> DocumentCounts:
        return DocumentCounts(self.cells + other.cells, self.lengths + other.lengths)

    @property
    def counts(self) -> Array:
        return self.cells.values >> 16

    @property
    def topics(self) -> Array:
        return self.cells.values & 0xFFFF
