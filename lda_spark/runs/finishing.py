"""From fitted topics to a finished model: its doc_topics, its scores and its description."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.prepare import Reading
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import some_of
from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.diagnostics import describe_topics
from lda_spark.evaluation.learned import Learned
from lda_spark.evaluation.measuring import Prediction, Sums, sum_over
from lda_spark.evaluation.spread import SpreadMeter
from lda_spark.evaluation.topic_documents import documents_by_topic, tree_sample
from lda_spark.model.flags import BACKGROUND, EMPTY, NARROW, NEAR_DUPLICATE, flagged
from lda_spark.model.intervals import with_word_intervals
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.model.perplexity import completion
from lda_spark.model.tree import TREE, grow_tree, joins_of, tree_table
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import WORD_SUBJECTS
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.scoring.empty_days import COLUMNS_TABLE
from lda_spark.scoring.short_texts import word_subjects
from lda_spark.scoring.staging import stage, survey
from lda_spark.scoring.typical import with_typical_documents
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.store.model_folder import DOC_TOPICS
from lda_spark.store.output import Output
from lda_spark.training.plan import CorpusSize
from lda_spark.training.scores import is_still_improving
from lda_spark.updating.late_rows import recent_documents

_TYPICAL_SAMPLE, _TYPICAL_SAMPLE_PER_TOPIC = 10_000, 20
_TOPICS_NAMED = 10


def finish(
    model: Model,
    reading: Reading,
    documents: Documents,
    doc_topics: DocTopicsSettings | None,
    output: Output | None,
    parent: Model | None = None,
    keeps_topics: bool = True,
) -> Model:
    """The model with its `topics` table, tree, scores and warnings.

    doc_topics is staged if it has settings and an output. `parent` is the model whose counts this
    one carries on, and unless it `keeps_topics` they have been regrouped.
    """
    same_topics = parent if keeps_topics else None
    sums = _measure(model, reading)
    flags = sums["spread"].flags(model.topics, same_topics and same_topics.tables)
    topics = describe_topics(model.topics, model.vocabulary.table["word"], sums["words"], flags)
    # Scoring needs the flags and the subjects.
    tables = {**model.tables, "topics": topics}
    if WORD_SUBJECTS in parent.tables if parent else _is_of_short_texts(model.manifest):
        tables[WORD_SUBJECTS] = word_subjects(model, reading, same_topics)
    model = replace(model, tables=tables)

    read = reading.documents["read"]
    if output and doc_topics:
        rows = score_documents(documents, model, doc_topics, reading.batches)
        scored = stage(rows, output.staged(DOC_TOPICS), read)
    else:
        # Whoever does without doc_topics shouldn't pay for scoring every document.
        stride = -(-read // max(_TYPICAL_SAMPLE, _TYPICAL_SAMPLE_PER_TOPIC * len(model.topics)))
        sample = reading.batches.map(partial(_every, stride))
        scored = survey(score_documents(documents, model, DocTopicsSettings(top_topics=1), sample))
    topics = with_typical_documents(topics, scored.typical)
    if level := model.manifest.settings.get("intervals"):
        alpha, beta = model.topics.alpha.tolist(), model.topics.beta
        topics = with_word_intervals(topics, model.vocabulary.table, alpha, beta, level)
    history = model.tables["history"]
    [last] = history.slice(len(history) - 1).to_pylist()
    scores = {"log_likelihood": last["log_likelihood"], "training_perplexity": last["perplexity"]}
    scores |= sums["words"].summary(flagged(tables, BACKGROUND, NARROW))
    scores |= sums["held_out"].summary() if "held_out" in sums else {}
    remedy = "Raise --iterations" if keeps_topics else "For a settled model, train with --topics"
    warnings = list(_warnings(topics, history, model.manifest.tokens or 1, remedy))
    manifest = replace(model.manifest, scores=scores).with_notes(*_notes(tables))
    manifest = manifest.with_warnings(warnings)
    learned: Learned = sums["learned"] + Learned.by(parent) if parent else sums["learned"]
    tree = _tree(model, same_topics, topics, Bags.join(sums["tree"]))
    tables = {**model.tables, "topics": topics, TREE: tree}
    tables |= {COLUMNS_TABLE: documents.carried.empty_table(), **recent_documents(reading, parent)}
    return learned.recorded_in(replace(model, tables=tables, manifest=manifest))


def _is_of_short_texts(manifest: Manifest) -> bool:
    """Whoever gives an alpha gets the weights of that very model."""
    size = CorpusSize(manifest.documents["used"], manifest.tokens or 0, 0)
    return manifest.settings.get("alpha") is None and size.has_short_texts


def _tree(model: Model, parent: Model | None, topics: pa.Table, sample: Bags) -> pa.Table:
    """The same topics keep their branches, which one batch is too small to judge."""
    if parent and TREE in parent.tables and len(parent.topics) == len(model.topics):
        return tree_table(joins_of(parent.tables[TREE]), topics)
    return tree_table(grow_tree(model.topics, documents_by_topic(sample, model.topics)), topics)


def _every(stride: int, batch: Tokenised) -> Tokenised:
    picks = keyed(batch.bags.keys, "typical") % np.uint64(stride) == 0
    return replace(batch, bags=batch.bags.take(picks), carried=batch.carried.filter(picks))


def _measure(model: Model, reading: Reading) -> Sums:
    selection, top_words = reading.selection, TopWords.of(model.topics)
    vocabulary = model.vocabulary if selection.holdout else model.vocabulary.without_filtered()
    meter = SpreadMeter.of(model.topics, reading.documents["used"])
    tokens = model.manifest.tokens or 1
    measure = partial(_measure_batch, selection, vocabulary, top_words, meter, tokens)
    return sum_over(reading.distinct, measure)


def _measure_batch(
    selection: Selection,
    vocabulary: Vocabulary,
    top_words: TopWords,
    meter: SpreadMeter,
    tokens: int,
    batch: Tokenised,
) -> Sums:
    known = batch.known_to(vocabulary)
    training = known.take(selection.training(batch.bags))
    sums: Sums = {"words": top_words.count(training), "learned": Learned.of(training, selection)}
    sums["tree"] = [tree_sample(training, tokens, len(top_words.rows_of_topics))]
    sums["spread"] = meter.measure(training)
    if selection.holdout:
        held_out = selection.held_out(batch.bags)
        score = completion(known.take(held_out), meter.topics)
        sums["held_out"] = Prediction.of(score, batch, held_out, vocabulary)
    return sums


def _notes(tables: Mapping[str, pa.Table]) -> Iterator[str]:
    if WORD_SUBJECTS in tables:
        yield "The texts are short, so in their weights a word of many topics counts for less."
    if len(background := flagged(tables, BACKGROUND)):
        yield (
            f"Background topics, which most documents have: {_named(background)}. They are "
            "top_topic only where a document has nothing else."
        )
    if len(narrow := flagged(tables, NARROW)):
        yield f"Narrow topics, which come from very few documents: {_named(narrow)}."


def _named(topics: Array) -> str:
    return some_of(topics.tolist(), _TOPICS_NAMED)


def _warnings(topics: pa.Table, history: pa.Table, tokens: int, remedy: str) -> Iterator[str]:
    if is_still_improving(history, tokens):
        yield (
            f"The fit was still improving when the run ended at iteration {len(history):,}. "
            f"{remedy}."
        )
    for flag in (EMPTY, NEAR_DUPLICATE):
        if len(own := flagged({"topics": topics}, flag)):
            yield (
                f"{flag.capitalize()} topics: {len(own):,} of {len(topics):,} ({_named(own)}). "
                "Fewer topics may suit these documents: compare with `lda-spark select`."
            )
