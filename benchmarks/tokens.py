"""The tokens that every system under comparison is given."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

MIN_DOCUMENTS = 5
MAX_HELD_OUT = 2000


@dataclass(frozen=True)
class Tokens:
    """Documents as arrays of word ids. `labels` follows `training`."""

    training: list[np.ndarray]
    held_out: list[np.ndarray]
    labels: np.ndarray
    words: int

    def training_counts(self) -> sparse.csr_array:
        """Documents x words."""
        rows = np.repeat(np.arange(len(self.training)), [len(d) for d in self.training])
        shape = (len(self.training), self.words)
        return sparse.csr_array((np.ones(len(rows)), (rows, np.concatenate(self.training))), shape)


def load_tokens(corpora: Path, name: str, work: Path) -> Tokens:
    """Tokenise `NAME.parquet` (`text`, `label`) or read the UCI folder `NAME`, once per `work`."""
    cached = work / f"{name}.npz"
    if not cached.exists():
        documents, labels = (
            _read_uci(corpora / name)
            if (corpora / name).is_dir()
            else _read_text(corpora / f"{name}.parquet")
        )
        work.mkdir(parents=True, exist_ok=True)
        lengths = [len(document) for document in documents]
        np.savez(
            cached, ids=np.fromiter(chain(*documents), np.int32), lengths=lengths, labels=labels
        )
    with np.load(cached) as saved:
        ids, lengths, labels = saved["ids"], saved["lengths"], saved["labels"]
    arrays = np.split(ids, np.cumsum(lengths)[:-1])
    order = np.random.default_rng(0).permutation(np.flatnonzero(lengths > 1))
    held_out, training = np.split(order, [min(len(order) // 10, MAX_HELD_OUT)])
    return Tokens(
        [arrays[i] for i in training],
        [arrays[i] for i in held_out],
        labels[training],
        int(ids.max()) + 1,
    )


def _read_text(path: Path) -> tuple[list[list[int]], np.ndarray]:
    table = pq.read_table(path)
    texts = [
        list(map(sys.intern, re.findall("[a-z]{3,}", text.lower())))
        for text in table["text"].to_pylist()
    ]
    frequency = Counter(chain.from_iterable(map(set, texts)))
    kept = sorted(
        w
        for w, n in frequency.items()
        if MIN_DOCUMENTS <= n <= len(texts) / 2 and w not in ENGLISH_STOP_WORDS
    )
    ids = {word: index for index, word in enumerate(kept)}
    labels = table["label"].to_pylist() if "label" in table.column_names else [""] * len(texts)
    documents = [[ids[word] for word in text if word in ids] for text in texts]
    return documents, np.array(list(map(str, labels)))


def _read_uci(folder: Path) -> tuple[list[list[int]], np.ndarray]:
    document, word, count = np.loadtxt(next(folder.glob("docword.*")), np.int32, skiprows=3).T
    lengths = np.bincount(document - 1, count).astype(int)
    documents = np.split(np.repeat(word - 1, count), np.cumsum(lengths)[:-1])
    return [words.tolist() for words in documents], np.full(len(documents), "")
