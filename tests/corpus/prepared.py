"""Texts as a corpus, on the embedded engine."""

import random
from contextlib import contextmanager

import pyarrow as pa

from lda_spark.corpus.documents import select_documents
from lda_spark.corpus.prepare import build_vocabulary, corpus_of, read_documents, recipe_for
from lda_spark.engines.embedded.engine import EmbeddedEngine
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings


@contextmanager
def prepared(texts, rows_per_batch=17, stop=(), keep=(), **flags):
    """Their reading and their corpus."""
    column = "tokens" if isinstance(texts[0], list) else "text"
    table = pa.table({"id": range(len(texts)), column: texts})
    rows = EmbeddedEngine().from_arrow(pa.Table.from_batches(table.to_batches(rows_per_batch)))
    documents, text = select_documents(rows, ColumnSettings()), TextSettings.pick(flags)
    recipe = recipe_for(documents, text, stop, keep)
    with read_documents(documents, recipe, SampleSettings.pick(flags), 1) as r:
        yield r, corpus_of(r, build_vocabulary(r, text))


def prepare(texts, **flags):
    with prepared(texts, **flags) as (reading, corpus):
        return reading, corpus


def counts_of(corpus):
    return {row["word"]: row["count"] for row in corpus.vocabulary.table.to_pylist()}


def filler(count, length=8, words=150, seed=0):
    chance = random.Random(seed)
    return [" ".join(f"w{chance.randrange(words)}" for _ in range(length)) for _ in range(count)]
