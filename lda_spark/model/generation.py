"""The generative process. Documents come in fixed chunks, so any partitioning gives the same."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array, offsets_of, owners_of
from lda_spark.errors import UserError
from lda_spark.settings.generation import GenerateSettings

_CHUNK_WORK = 2_000_000
_MAX_STICKS = 1_000_000_000
_WORD_BITS = 24


@dataclass(frozen=True)
class Process:
    """`words[k]` are topic k's words, and `cumulative[k]` their running probability."""

    settings: GenerateSettings
    words: list[Array]
    cumulative: list[Array]

    @staticmethod
    def draw(settings: GenerateSettings) -> Process:
        """Each topic by stick-breaking, a Dirichlet draw that need not visit every word."""
        concentration = settings.words * settings.beta
        sticks = int(14 * concentration) + 30  # They leave about a millionth, which the last takes.
        if sticks * settings.topics > _MAX_STICKS:
            raise UserError(
                f"--topics x --words x --beta may be at most {_MAX_STICKS // 14:,}. Lower --beta."
            )
        base = _running(np.arange(1.0, settings.words + 1) ** -settings.zipf)
        words, cumulative = [], []
        for topic in range(settings.topics):
            random = np.random.default_rng([settings.seed, 0, topic])
            left = np.exp(-np.cumsum(random.standard_exponential(sticks)) / concentration)
            atoms = np.searchsorted(base, random.random(sticks + 1), side="right")
            distinct, places = np.unique(atoms, return_inverse=True)
            words.append(distinct.astype(np.int32))
            cumulative.append(_running(np.bincount(places, -np.diff(left, prepend=1, append=0))))
        return Process(settings, words, cumulative)

    @property
    def chunks(self) -> int:
        return -(-self.settings.documents // self._chunk_size)

    @property
    def _chunk_size(self) -> int:
        return max(1, int(_CHUNK_WORK / max(self.settings.length, self.settings.topics, 40)))

    def topic_words(self) -> pa.Table:
        """The true phi, where it is above zero."""
        probabilities = np.concatenate([np.diff(sums, prepend=0) for sums in self.cumulative])
        topics = owners_of(offsets_of(np.array(list(map(len, self.words)))), np.int32)
        columns = {"topic": topics, "word": _spelled(np.concatenate(self.words))}
        return pa.table(columns | {"probability": probabilities}).filter(probabilities > 0)

    def doc_topics(self, chunk: int) -> pa.RecordBatch:
        """The true theta."""
        ids, theta, _ = self._start(chunk)
        weights = pa.FixedSizeListArray.from_arrays(
            theta.astype(np.float32).ravel(), theta.shape[1]
        )
        return pa.record_batch({"id": ids, "weights": weights.cast(pa.list_(pa.float32()))})

    def documents(self, chunk: int) -> pa.RecordBatch:
        offsets, words = self.word_ids(chunk)
        tokens = pa.ListArray.from_arrays(
            offsets.astype(np.int32), _spelled(words).cast(pa.string())
        )
        return pa.record_batch({"id": self._ids(chunk), "tokens": tokens})

    def word_ids(self, chunk: int) -> tuple[Array, Array]:
        """The offsets of the chunk's documents, and their words."""
        ids, theta, random = self._start(chunk)
        lengths = random.poisson(self.settings.length, len(ids))
        topic_docs = random.multinomial(lengths, theta).T
        words = [
            known[np.searchsorted(sums, random.random(count), side="right")]
            for known, sums, count in zip(
                self.words, self.cumulative, topic_docs.sum(axis=1), strict=True
            )
        ]
        documents = np.repeat(np.tile(np.arange(len(ids)), len(words)), topic_docs.ravel())
        # One sort groups the tokens by document and shuffles them within it.
        places = documents << 20 | random.integers(2**20, size=len(documents))
        tokens = np.sort(places << _WORD_BITS | np.concatenate(words))
        return offsets_of(lengths), (tokens & (2**_WORD_BITS - 1)).astype(np.int32)

    def _ids(self, chunk: int) -> Array:
        first = chunk * self._chunk_size
        return np.arange(first, min(first + self._chunk_size, self.settings.documents))

    def _start(self, chunk: int) -> tuple[Array, Array, np.random.Generator]:
        ids, random = self._ids(chunk), np.random.default_rng([self.settings.seed, 1, chunk])
        return (
            ids,
            random.dirichlet(np.full(self.settings.topics, self.settings.alpha), len(ids)),
            random,
        )


def _running(weights: Array) -> Array:
    sums = np.cumsum(weights)
    return sums / sums[-1]  # type: ignore[no-any-return]


def _spelled(word_ids: Array) -> pa.DictionaryArray:
    encoded = pa.array(word_ids).dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        encoded.indices, pc.binary_join_element_wise("w", encoded.dictionary.cast(pa.string()), "")
    )
