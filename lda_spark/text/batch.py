"""The tokens of many documents, as flat arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

DROPPED_SCHEMA = pa.schema([("word", pa.string()), ("reason", pa.string()), ("count", pa.int64())])
_NOWHERE = np.empty(0, np.int64)


class Dropped(NamedTuple):
    """Why a token is left out, and the word or placeholder that it is counted under."""

    word: str
    reason: str


@dataclass(frozen=True)
class TokenBatch:
    words: pa.StringArray
    """Distinct words, each used at least once."""

    word_ids: NDArray[np.int32]
    """[tokens], into `words`, in the order of the text."""

    offsets: NDArray[np.int64]
    """[documents + 1], into `word_ids`."""

    drops: Mapping[Dropped, int] = field(default_factory=dict)
    """How many tokens were left out, for each word and reason."""

    stopped: NDArray[np.integer] | int = 0
    """[documents]: the stop words that each has lost, where that is needed to tell its language."""

    capitals: NDArray[np.int64] = field(default_factory=_NOWHERE.copy)
    """The places of the tokens that their capitals mark as names, such as US and C."""

    @property
    def dropped(self) -> pa.Table:
        """`drops` as the columns `word`, `reason` and `count`."""
        words, reasons = zip(*self.drops, strict=True) if self.drops else ((), ())
        return pa.table([words, reasons, list(self.drops.values())], schema=DROPPED_SCHEMA)

    @property
    def documents(self) -> int:
        return len(self.offsets) - 1

    def to_lists(self) -> list[list[str]]:
        tokens = pa.LargeListArray.from_arrays(self.offsets, self.words.take(self.word_ids))
        lists: list[list[str]] = tokens.to_pylist()
        return lists

    def without(
        self,
        verdicts: Sequence[Dropped | None],
        where: NDArray[np.bool_] | None = None,
        spared: NDArray[np.int64] = _NOWHERE,
    ) -> TokenBatch:
        """Less the words that have a verdict, at all tokens or at some. `drops` counts them."""
        is_wanted = np.array([verdict is None for verdict in verdicts], dtype=np.bool_)
        if is_wanted.all():
            return self
        stays = is_wanted.take(self.word_ids)
        if where is not None:
            stays |= ~where
        stays[spared] = True
        positions = np.flatnonzero(stays)
        word_ids = self.word_ids.take(positions)
        before, after = (
            np.bincount(ids, minlength=len(verdicts)) for ids in (self.word_ids, word_ids)
        )
        totals = dict(self.drops)
        for verdict, lost in zip(verdicts, (before - after).tolist(), strict=True):
            if verdict is not None and lost:
                totals[verdict] = totals.get(verdict, 0) + lost
        new_ids = np.cumsum(after > 0, dtype=np.int32) - np.int32(1)
        return TokenBatch(
            words=self.words.filter(after > 0),
            word_ids=new_ids.take(word_ids),
            offsets=np.searchsorted(positions, self.offsets),
            drops=totals,
            capitals=np.searchsorted(positions, self.capitals[stays[self.capitals]]),
        )
