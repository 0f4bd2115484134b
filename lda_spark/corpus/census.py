"""Exact sums over tokenised documents, taken in the job that first reads them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import MAX_DOCUMENT_TOKENS
from lda_spark.arrays.hashing import keyed
from lda_spark.corpus.fingerprints import RowsHash
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.protocols.batches import Batches
from lda_spark.text.languages import COMMONEST_WORDS
from lda_spark.text.words import BOILERPLATE, MARKUP, TOO_LONG


@dataclass(frozen=True)
class Census:
    read: int = 0
    empty: int = 0
    held_out: int = 0
    used: int = 0
    overlong_documents: int = 0
    overlong_words: int = 0
    boilerplate: int = 0
    kept_tokens: int = 0
    words_hash: int = 0
    rows_hash: RowsHash = field(default_factory=RowsHash)

    tokens: int = 0
    """Dropped ones included."""

    commonest: Counter[str] = field(default_factory=Counter)
    """Of the words that tell languages apart."""

    def __add__(self, other: Census) -> Census:
        return Census(**{name: value + getattr(other, name) for name, value in vars(self).items()})


def take_census(batches: Batches[Tokenised], selection: Selection) -> Census:
    return batches.map(partial(_count, selection)).reduce(Census.__add__, Census())


def _count(selection: Selection, batch: Tokenised) -> Census:
    bags = batch.bags
    is_commonest = pc.is_in(batch.words, pa.array(COMMONEST_WORDS))
    counts = pa.array(np.bincount(bags.words, minlength=len(batch.words))).filter(is_commonest)
    kept = zip(batch.words.filter(is_commonest).to_pylist(), counts.to_pylist(), strict=True)
    dropped = {drop.word: n for drop, n in batch.drops.items() if drop.word in COMMONEST_WORDS}
    return Census(
        read=len(bags),
        empty=int((bags.lengths == 0).sum()),
        held_out=int(selection.held_out(bags).sum()),
        used=int(selection.training(bags).sum()),
        overlong_documents=int((bags.lengths > MAX_DOCUMENT_TOKENS).sum()),
        overlong_words=batch.drops.get(TOO_LONG, 0),
        boilerplate=batch.drops.get(BOILERPLATE, 0),
        kept_tokens=len(bags.words),
        words_hash=int(keyed(bags.keys, "content").sum()),
        rows_hash=batch.rows_hash,
        tokens=len(bags.words) + sum(batch.drops.values()) - batch.drops.get(MARKUP, 0),
        commonest=Counter(dict(kept) | dropped),
    )
