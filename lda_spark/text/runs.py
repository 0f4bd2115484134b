"""Runs of neighbouring words as hashes, which find a passage without holding its text."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from lda_spark.arrays.hashing import STRIDE
from lda_spark.arrays.layout import Array

RUN_LENGTH = 6
ENDING_LENGTHS = (3, 4, 5)
"""A sign-off that closes a document may be shorter than a run."""

SPARE_BITS = np.uint64(16)
"""A run's hash leaves so many of its lowest bits zero."""

_SIEVE_BITS = 20


def word_hashes(words: pa.Array) -> Array:
    """uint64, the same in every process."""
    digests = (hashlib.blake2b(w, digest_size=8).digest() for w in words.cast("binary").to_pylist())
    return np.frombuffer(b"".join(digests), "<u8")


def runs_from(tokens: Array, starts: Array | None, length: int) -> Array:
    """The hashes of so many `tokens` (word hashes) from some starts, or from all that fit."""
    count = max(0, len(tokens) - length + 1) if starts is None else len(starts)
    hashes = np.zeros(count, np.uint64)
    for step in range(length):
        hashes += tokens[step : step + count] if starts is None else tokens[starts + step]
        hashes *= STRIDE
    hashes &= ~np.uint64(2**SPARE_BITS - 1)
    return hashes


def is_inside(starts: Array, length: int, offsets: Array) -> Array:
    """Which runs end in the document in which they start."""
    ends: Array = offsets[np.searchsorted(offsets, starts, side="right")]
    return starts + length <= ends


def ending_starts(offsets: Array, length: int) -> Array:
    """Where the last words begin, in each document that has more than those."""
    starts: Array = offsets[1:][np.diff(offsets) > length] - length
    return starts


@dataclass(frozen=True)
class RunSet:
    """Hashes of runs, as the bytes of little-endian uint64."""

    packed: bytes = b""

    @classmethod
    def of(cls, hashes: Array) -> Self:
        return cls(hashes.astype("<u8").tobytes())

    def __len__(self) -> int:
        return len(self.hashes)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        """Travel without what is cached."""
        return RunSet, (self.packed,)

    @property
    def hashes(self) -> Array:
        return np.frombuffer(self.packed, "<u8")

    def starts_in(self, tokens: Array, offsets: Array, length: int) -> Array:
        """Where the documents have one of these runs of that length."""
        starts = self._places(runs_from(tokens, None, length))
        return starts[is_inside(starts, length, offsets)]

    def endings_in(self, tokens: Array, offsets: Array, length: int) -> Array:
        starts = ending_starts(offsets, length)
        return starts[self._places(runs_from(tokens, starts, length))]

    def _places(self, runs: Array) -> Array:
        rising, sieve = self._index
        places = np.flatnonzero(sieve.take(_sieve_cells(runs)))
        nearest = rising.take(np.searchsorted(rising, runs[places]), mode="clip")
        return places[nearest == runs[places]]  # type: ignore[no-any-return]

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        """The sieve fits a CPU's cache, and spares nearly all of the searching."""
        sieve = np.zeros(2**_SIEVE_BITS, np.bool_)
        sieve[_sieve_cells(self.hashes)] = True
        return np.sort(self.hashes), sieve


def _sieve_cells(runs: Array) -> Array:
    return (runs >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)


def covered(size: int, starts: dict[int, Array]) -> Array:
    """For each of so many tokens, whether it lies in a run. `starts` are by the runs' length."""
    is_covered = np.zeros(size, np.bool_)
    for length, own in starts.items():
        for step in range(length):
            is_covered[own + step] = True
    return is_covered


def in_boilerplate(boilerplate: RunSet, tokens: Array, offsets: Array) -> Array:
    """Which of the documents' `tokens` (word hashes) lie in a repeated passage or ending."""
    starts = {length: boilerplate.endings_in(tokens, offsets, length) for length in ENDING_LENGTHS}
    starts[RUN_LENGTH] = boilerplate.starts_in(tokens, offsets, RUN_LENGTH)
    return covered(len(tokens), starts)
