"""A model in the formats of other tools."""

import csv
import io
import re

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.machine import memory_bytes
from lda_spark.model.model import Model

_DIAGNOSTICS = ("share", "npmi", "umass", "exclusivity", "corpus_distance")
# Where a spreadsheet could begin a formula: at a cell's start, also if it splits at semicolons.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"\0]*[-=+@－＝＋＠])|^(?=[\t\r])")


def topics_csv(model: Model, words: int) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    table = model.tables["topics"]
    diagnostics = [name for name in _DIAGNOSTICS if name in table.column_names]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["topic", "name", *diagnostics, "flags", *(f"word_{n + 1}" for n in range(words))]
    )
    for row, ids in zip(table.to_pylist(), model.topics.top_word_ids(words), strict=True):
        name, flags = model.names.get(row["topic"], ""), " ".join(row.get("flags", ()))
        top = [as_text_cell(model.vocabulary.words[i]) for i in ids] + [""] * (words - len(ids))
        writer.writerow([row["topic"], as_text_cell(name), *map(row.get, diagnostics), flags, *top])
    return text.getvalue().encode("utf-8-sig")


def as_text_cell(text: str) -> str:
    return _FORMULA_START.sub(r"\1'", text)


def arrays_npz(model: Model) -> bytes:
    """Loads without pickle."""
    words = model.vocabulary.words
    # numpy gives every word the room of the longest.
    _require_memory(2 * len(words) * (8 * len(model.topics) + 4 * max(map(len, words))))
    buffer = io.BytesIO()
    np.savez(
        buffer,
        phi=dense_phi(model),
        alpha=model.topics.alpha,
        beta=model.topics.beta,
        vocabulary=np.array(words),
    )
    return buffer.getvalue()


def dense_phi(model: Model, copies: int = 3) -> Array:
    """float64 [topics, words], if the machine has room for that many copies."""
    _require_memory(copies * 8 * len(model.topics) * len(model.vocabulary))
    return np.ascontiguousarray(model.topics.phi_rows(np.arange(len(model.vocabulary))).T)


def _require_memory(needed: int) -> None:
    if needed > memory_bytes():
        raise UserError(
            f"This export needs about {needed / 2**30:,.0f} GiB of memory, and the machine has "
            f"{memory_bytes() / 2**30:,.0f}. The topic_words table holds phi in sparse form."
        )
