"""How often each count occurs: all that the likelihood and the priors need from the shards."""

from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.blocks import Block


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
        wide = np.uint32 if block.documents.dtype == np.uint16 else np.uint64
        documents: Array = block.documents.astype(wide)
        cells, counts = np.unique(documents << 16 | assignments, return_counts=True)
        topics = (cells & 0xFFFF).astype(np.int64)
        return DocumentCounts(Histogram.of(counts << 16 | topics), Histogram.of(block.lengths))

    def __add__(self, other: DocumentCounts) -> DocumentCounts:
        return DocumentCounts(self.cells + other.cells, self.lengths + other.lengths)

    @property
    def counts(self) -> Array:
        return self.cells.values >> 16

    @property
    def topics(self) -> Array:
        return self.cells.values & 0xFFFF
