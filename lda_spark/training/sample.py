"""The training perplexity of a keyed sample of the tokens, which is all of a small corpus."""

from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.model.perplexity import LogScore
from lda_spark.model.topics import Topics
from lda_spark.sampling.blocks import Block

_TOKENS_PER_DOCUMENT = 16
_SAMPLE_TOKENS = (2_000, 100_000)
_CORPUS_TO_SAMPLE = 200
_FREE_TOKENS, _FREE_CELLS = 10_000, 1_000_000
"""A sample within both takes a few milliseconds. Cells are tokens times topics."""

_CELLS_AT_ONCE = 2_000_000


def sample_fraction(tokens: int, topics: int) -> float:
    size = max(min(_FREE_TOKENS, _FREE_CELLS // topics), tokens // _CORPUS_TO_SAMPLE)
    return min(1.0, min(max(size, _SAMPLE_TOKENS[0]), _SAMPLE_TOKENS[1]) / tokens)


@dataclass(frozen=True)
class TokenSample:
    """Some tokens and the doc_topic counts of their documents, as columns of uint64."""

    tokens: Array
    """The rows are document keys, words and their topics."""

    cells: Array
    """The rows are document keys, topics and counts."""

    @staticmethod
    def of(fraction: float, block: Block, assignments: Array) -> TokenSample:
        """Every token has the same chance. Choosing documents first spares hashing all tokens."""
        chances = np.clip(block.lengths * (fraction / _TOKENS_PER_DOCUMENT), fraction, 1)
        is_chosen = fractions(keyed(block.keys, "scored")) < chances
        places = np.flatnonzero(is_chosen.take(block.documents))
        documents = block.documents[places].astype(np.int64)
        per_word = np.diff(np.searchsorted(places, block.offsets))
        words = np.repeat(np.arange(len(per_word), dtype=np.uint64), per_word)
        keys = block.keys[documents]
        is_scored = fractions(keyed(keys, words)) < (fraction / chances)[documents]
        cells, counts = np.unique(documents << 16 | assignments[places], return_counts=True)
        columns = block.keys[cells >> 16], cells & 0xFFFF, counts
        return TokenSample(
            np.stack([keys, words, assignments[places]], dtype=np.uint64)[:, is_scored],
            np.stack(columns, dtype=np.uint64, casting="unsafe"),
        )

    def __add__(self, other: TokenSample) -> TokenSample:
        tokens, cells = np.hstack([self.tokens, other.tokens]), np.hstack([self.cells, other.cells])
        return TokenSample(tokens, cells)

    def score(self, topics: Topics) -> LogScore:
        """With theta from the documents' own counts."""
        token_keys, words, _ = self.tokens[:, np.argsort(self.tokens[0])]
        cell_keys, cell_topics, counts = self.cells[:, np.argsort(self.cells[0])]
        keys, cell_rows = np.unique(cell_keys, return_inverse=True)
        token_rows = np.searchsorted(keys, token_keys)
        found, at_once = np.empty(len(words)), max(1, _CELLS_AT_ONCE // len(topics))
        # Each run of tokens has its own rows of theta and phi, which bounds the memory.
        for first in range(0, len(words), at_once):
            run = slice(first, first + at_once)
            rows = token_rows[run]
            cells = slice(*np.searchsorted(cell_rows, [rows[0], rows[-1] + 1]))
            theta = np.tile(topics.alpha, (rows[-1] + 1 - rows[0], 1))
            theta[cell_rows[cells] - rows[0], cell_topics[cells]] += counts[cells]
            theta /= theta.sum(axis=1, keepdims=True)
            distinct, places = np.unique(words[run].astype(np.int64), return_inverse=True)
            phi = topics.phi_rows(distinct).astype(np.float32)[places]
            found[run] = np.einsum("ik,ik->i", theta.astype(np.float32)[rows - rows[0]], phi)
        return LogScore.of(found, len(keys))
