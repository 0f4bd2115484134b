"""The two bag-of-words formats: UCI and LDA-C."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from lda_spark.formats.text_files import NOT_DECODED, UNDECODED, BadFile, BadRow, Row
from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

_LINES_AT_ONCE = 100_000
_MOST_EMPTY_DOCUMENTS = 10_000_000
_LDAC_LINE = re.compile(r"\s*+[0-9]{1,18}+(?:\s++[0-9]{1,18}+:[0-9]{1,18}+)*\s*+", re.ASCII)
_UCI_LINE = re.compile(r"\s*(?:[0-9]{1,18}\s+[0-9]{1,18}\s+[0-9]{1,18}(?:\.0*)?\s*)?")
_NO_FRACTION = re.compile(r"\.0*(?!\S)")
_TOO_LONG = f"has more than {MAX_DOCUMENT_LENGTH:,} tokens, the limit for a document"


def parse_ldac(text: TextIO, vocabulary: Sequence[str]) -> Iterator[Row | BadRow]:
    """A document per line: the number of pairs, then `word:count` pairs, with words from 0."""
    words = np.array(vocabulary, dtype=object)
    for number, line in enumerate(text, 1):
        if not line.strip():
            continue
        line = _NO_FRACTION.sub("", line)
        if not _LDAC_LINE.fullmatch(line):
            problem = "isn't LDA-C, which looks like '2 0:3 17:1' and has whole counts"
            yield BadRow(number, NOT_DECODED if UNDECODED in line else problem)
            continue
        numbers = np.fromstring(line.replace(":", " "), np.int64, sep=" ")
        ids, counts = numbers[1::2], numbers[2::2]
        if numbers[0] != len(ids):
            yield BadRow(number, f"announces {numbers[0]} words and has {len(ids)}")
        elif ids.max(initial=-1) >= len(words):
            yield BadRow(
                number, f"has word {ids.max()}, and --vocabulary has words 0 to {len(words) - 1}"
            )
        elif counts.sum(dtype=np.float64) > MAX_DOCUMENT_LENGTH:
            yield BadRow(number, _TOO_LONG)
        else:
            yield number, [words[ids].repeat(counts).tolist()]


def parse_uci(text: TextIO, vocabulary: Sequence[str]) -> Iterator[Row | BadRow]:
    """Three lines of totals, then lines of `document word count`, both numbered from 1.

    A document with no line is an empty one. A bad line would leave its document garbled, so it
    can't be skipped.
    """
    documents, size, announced, lines_read = uci_totals(text)
    if size > len(vocabulary):
        raise BadFile(f"announces {size:,} words, and --vocabulary has {len(vocabulary):,}")
    if documents > announced + _MOST_EMPTY_DOCUMENTS:
        raise BadFile(
            f"announces {documents:,} documents for {announced:,} entries, so it may be damaged"
        )
    words = np.array([None, *vocabulary], dtype=object)
    current, entries = 1, 0
    tokens: list[str] = []
    while lines := list(islice(text, _LINES_AT_ONCE)):
        triples = _uci_triples(lines, lines_read, current, documents, size)
        lines_read += len(lines)
        entries += len(triples)
        starts = np.flatnonzero(np.diff(triples[:, 0], prepend=0))
        for part in np.split(triples, starts)[1:]:
            while current < part[0, 0]:
                yield current, [current, tokens]
                current, tokens = current + 1, []
            if len(tokens) + part[:, 2].sum(dtype=np.float64) > MAX_DOCUMENT_LENGTH:
                raise BadFile(f"document {current} {_TOO_LONG}")
            tokens += words[part[:, 1]].repeat(part[:, 2]).tolist()
    if entries != announced:
        raise BadFile(f"announces {announced:,} entries and has {entries:,}, so it may be cut off")
    for number in range(current, documents + 1):
        yield number, [number, tokens if number == current else []]


def uci_totals(text: TextIO) -> tuple[int, int, int, int]:
    """The numbers of documents, words and entries, and of the lines that hold them."""
    totals: list[int] = []
    for number, line in enumerate(text, 1):
        if UNDECODED in line:
            raise BadFile(f"line {number} {NOT_DECODED}")
        if not re.fullmatch(r"[0-9]{0,18}", line.strip()):
            break
        totals += map(int, line.split())
        if len(totals) == 3:
            return totals[0], totals[1], totals[2], number
    raise BadFile(
        "isn't UCI bag-of-words, which starts with three lines: the numbers of documents, of "
        "words and of entries"
    )


def _uci_triples(
    lines: list[str], lines_before: int, current: int, documents: int, size: int
) -> NDArray[np.int64]:
    if not any(map(str.strip, lines)):
        return np.empty((0, 3), np.int64)
    try:
        # As floats, since a count may be written 1.0.
        numbers = np.loadtxt(lines, comments=None, ndmin=2)
        if not (np.abs(numbers) < 1e18).all() or (numbers != np.rint(numbers)).any():
            raise ValueError
        triples = numbers.astype(np.int64)
        document, word, count = triples.T
    except ValueError:
        index = next((i for i, line in enumerate(lines) if not _UCI_LINE.fullmatch(line)), 0)
        raise BadFile(f"line {lines_before + index + 1} isn't 'document word count'") from None
    faults = {
        f"has a document outside 1 to {documents}": (document < 1) | (document > documents),
        f"has a word outside 1 to {size}": (word < 1) | (word > size),
        "has a negative count": count < 0,
        "is out of order. Sort the entries by document": np.diff(document, prepend=current) < 0,
    }
    for problem, is_bad in faults.items():
        if is_bad.any():
            filled = [index for index, line in enumerate(lines, 1) if line.strip()]
            raise BadFile(f"line {lines_before + filled[is_bad.argmax()]} {problem}")
    return triples
