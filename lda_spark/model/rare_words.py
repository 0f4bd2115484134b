"""Words in too few documents, which a model never spells: they may be names, numbers or keys.

`filtered_words` counts their tokens under one placeholder. Some also wait under a hash, so that
updates can add up their documents. docs/privacy.md says what such a hash gives away.
"""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

RARE = "min-df"
PLACEHOLDER = "<rare>"
MAX_WAITING = 200_000

WAITING_SCHEMA = pa.schema(
    {"hash": pa.int64(), "count": pa.int64(), "documents": pa.int64(), "age": pa.int32()}
)
"""`age` is the number of updates since the word was last seen."""

_BY_PROMISE = [("age", "ascending"), ("documents", "descending"), ("hash", "ascending")]
# All the numbers of one pattern could be tried against the hashes.
_SERIAL_NUMBER = r"(\pN\PN*){4}"


def word_hashes(words: pa.Array | pa.ChunkedArray) -> pa.Array:
    spellings = words.cast(pa.binary()).to_pylist()
    digests = (hashlib.blake2b(w, digest_size=8, person=b"waiting").digest() for w in spellings)
    return pa.array(np.frombuffer(b"".join(digests), "<i8"))


def spelled_rare(filtered: pa.Table) -> pa.ChunkedArray:
    """Which rows name a rare word."""
    return pc.and_(pc.equal(filtered["reason"], RARE), filtered["documents"].is_valid())


def rare_tokens(filtered: pa.Table) -> int:
    return pc.sum(filtered["count"].filter(pc.equal(filtered["reason"], RARE))).as_py() or 0


def with_rare_tokens(filtered: pa.Table, tokens: int) -> pa.Table:
    """With one row for so many tokens, in place of those of all rare words."""
    rows = [{"word": PLACEHOLDER, "reason": RARE, "count": tokens}] * (tokens > 0)
    others = filtered.filter(pc.not_equal(filtered["reason"], RARE))
    return pa.concat_tables([others, pa.Table.from_pylist(rows, filtered.schema)])


def waiting_rows(filtered: pa.Table, least_documents: int) -> pa.Table:
    """For the rare words that are in at least so many documents."""
    rare = filtered.filter(spelled_rare(filtered))
    rare = rare.filter(pc.greater_equal(rare["documents"], least_documents))
    rare = rare.filter(pc.invert(pc.match_substring_regex(rare["word"], _SERIAL_NUMBER)))
    ages = np.zeros(len(rare), np.int32)
    columns = [word_hashes(rare["word"]), rare["count"], rare["documents"], ages]
    return pa.table(columns, schema=WAITING_SCHEMA)


def most_promising(*waiting: pa.Table) -> pa.Table:
    """In an order that tells nothing of their spelling."""
    return pa.concat_tables(waiting).sort_by(_BY_PROMISE).slice(0, MAX_WAITING).combine_chunks()
