"""What training would work on, without the training."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.prepare import (
    Corpus,
    build_vocabulary,
    corpus_of,
    read_documents,
    recipe_for,
)
from lda_spark.corpus.vocabulary import MAX_FILTERED_WORDS
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed
from lda_spark.model.listing import printable, summarise
from lda_spark.model.manifest import Manifest
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.runs.fitting import lay_out
from lda_spark.runs.job import Job
from lda_spark.runs.word_lists import seed_words_of, without_values, word_lists_of
from lda_spark.settings.groups import TRAIN
from lda_spark.settings.keywords import takes
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, RunSettings, SamplerSettings, SampleSettings
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import word_hashes
from lda_spark.text.tokenizer import tokenize
from lda_spark.training.plan import Plan, make_plan
from lda_spark.training.seeding import Seeds
from lda_spark.workflows.train import require_topics_for

_ROWS_FOR_PASSAGES = 2000
_REASONS = {
    "min-df": "in too few documents (--min-df)",
    "max-df": "in too many documents (--max-df)",
    "max-vocabulary": "past --max-vocabulary",
    "boilerplate": "in a passage that many documents repeat (--keep-boilerplate)",
    "stop phrase": "in a phrase of --stop-words",
    "stop word": "stop word (--language, --stop-words)",
}


@takes(*TRAIN)
def dry_run(documents: Any, **settings: Any) -> str:
    """A report of what was read, the vocabulary and the memory. Takes the settings of `train`."""
    text, sampler = TextSettings.pick(without_values(settings)), SamplerSettings.pick(settings)
    model, sample = ModelSettings.pick(settings), SampleSettings.pick(settings)
    with Job(settings, documents) as job:
        if earlier := settings.get("align_to"):
            job.model(earlier, "--align-to")
        word_lists, selected, seed_words = word_lists_of(job), job.documents(), seed_words_of(job)
        require_topics_for(len(seed_words), model)
        recipe = recipe_for(selected, text, *word_lists)
        with read_documents(selected, recipe, sample, sampler.seed) as reading:
            corpus = corpus_of(reading, build_vocabulary(reading, text))
        columns = job.rows(ColumnSettings.pick(settings)).schema.names
        notes = [f"Columns: {listed(columns)}.", *selected.notes, *reading.notes, *corpus.notes]
        warnings = Seeds.of(seed_words, range(len(seed_words)), corpus.vocabulary).warnings
        summary = summarise(Manifest(documents=corpus.documents, notes=notes, warnings=warnings))
        plan = make_plan(model, sampler, corpus.size).with_room_for(len(seed_words))
        sections = [
            _first_documents(selected, corpus.vocabulary),
            _words(corpus),
            _left_out(corpus.vocabulary.filtered),
            _passages(selected, corpus.vocabulary.recipe),
            _memory(corpus, plan, RunSettings.pick(settings)),
        ]
        shown = ("\n".join(map(printable, lines)) for lines in sections)
        return "\n\n".join([summary, *filter(None, shown)])


def _first_documents(selected: Documents, vocabulary: Vocabulary) -> Iterator[str]:
    yield "The first documents, and the words taken from them:"
    for row in (row for rows in selected.head(3) for row in rows.to_pylist()):
        content = row[CONTENT] or ""
        word_ids = vocabulary.bags(pa.array([content])).words[:12] if content else ()
        yield f"  {row['id']}: {' '.join(str(content[:100]).split())}"
        yield f"    -> {' '.join(vocabulary.words[word] for word in word_ids)}"


def _words(corpus: Corpus) -> Iterator[str]:
    yield f"Vocabulary: {corpus.size.words:,}. Tokens: {corpus.size.tokens:,}. Most frequent:"
    rows = corpus.vocabulary.table.slice(0, 30).to_pylist()
    for start in range(0, len(rows), 6):
        yield "  " + ", ".join(f"{row['word']} {row['count']:,}" for row in rows[start : start + 6])


def _left_out(filtered: pa.Table) -> Iterator[str]:
    is_capped = len(filtered) >= MAX_FILTERED_WORDS
    yield f"Left out{f' (the {MAX_FILTERED_WORDS:,} most frequent words only)' * is_capped}:"
    yield f"{'tokens':>13} {'words':>9}  reason"
    for reason in filtered["reason"].unique().to_pylist():
        rows = filtered.filter(pc.equal(filtered["reason"], reason))
        examples = " ".join(rows["word"][:6].to_pylist())
        # URLs, numbers and the like are counted under one placeholder each.
        words, examples = ("", "") if examples[0] == "<" else (f"{len(rows):,}", f": {examples}")
        tokens = pc.sum(rows["count"]).as_py()
        yield f"{tokens:>13,} {words:>9}  {_REASONS.get(reason, reason)}{examples}"


def _passages(selected: Documents, recipe: TextRecipe) -> Iterator[str]:
    """The model has only their hashes, so they are spelled from the input."""
    found: Counter[str] = Counter()
    for rows in selected.head(_ROWS_FOR_PASSAGES) if recipe.boilerplate else ():
        batch = tokenize(rows[CONTENT], replace(recipe, boilerplate=None))
        tokens = word_hashes(batch.words).take(batch.word_ids)
        is_lost = recipe.in_boilerplate(tokens, batch.offsets)
        for start, end in pairwise(batch.offsets):
            edges = start + np.flatnonzero(np.diff(is_lost[start:end], prepend=0, append=0))
            for first, last in edges.reshape(-1, 2):
                found[" ".join(batch.words.take(batch.word_ids[first:last]).to_pylist())] += 1
    if found:
        yield f"The commonest boilerplate in the first {_ROWS_FOR_PASSAGES:,} documents:"
    for passage, count in found.most_common(5):
        yield f"{count:>13,}  {textwrap.shorten(passage, 85, placeholder=' ...')}"


def _memory(corpus: Corpus, plan: Plan, run: RunSettings) -> Iterator[str]:
    try:
        layout = lay_out(corpus, plan, run)
    except UserError as refusal:
        yield f"Memory: training would be refused. {refusal}"
        return
    needs = layout.needs
    where = f"in {layout.partitions} Spark tasks" if layout.partitions else "in one process"
    topics = f"{plan.topics:,} topics" + " at the start of the search" * bool(plan.search)
    yield f"Memory for {topics}, sampled {where} by the {plan.kernel} kernel:"
    parts = {"the driver": needs.driver, "tokens and assignments": needs.shards}
    if layout.partitions:
        parts |= {"each Python worker": needs.worker, "each broadcast": needs.message}
    for part, size in parts.items():
        yield f"  {part}: about {-(-size // 10**6):,} MB"
