"""Learning from new documents alone, with an old model's counts as the prior."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import pyarrow as pa

from lda_spark.corpus.prepare import Corpus, Reading, corpus_of, read_documents
from lda_spark.corpus.vocabulary import word_counts
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.finishing import finish
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.metrics import clear_metrics, model_metrics, save_metrics
from lda_spark.runs.model_run import ModelRun, open_run
from lda_spark.runs.parent import Parent
from lda_spark.runs.word_lists import without_values
from lda_spark.scoring.doc_topics import require_same_form, score_documents
from lda_spark.scoring.empty_days import typed_like_training
from lda_spark.scoring.staging import stage
from lda_spark.settings.groups import UPDATE, UPDATE_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import MAX_TOPICS, SamplerSettings, SampleSettings
from lda_spark.settings.updating import InheritedSettings, UpdateSettings
from lda_spark.store.model_folder import DOC_TOPICS
from lda_spark.training.seeding import Seeds
from lda_spark.updating.changes import change_tables
from lda_spark.updating.fading import Update, decay_of
from lda_spark.updating.growth import collect_counts, counts_by_id, grown
from lda_spark.updating.late_rows import recent_documents, unlearned
from lda_spark.updating.lineage import Batch, Ledger, training_time

_ALREADY_LEARNED = "has already learned these documents"


@takes(*UPDATE)
def update(model: ModelOrPath, documents: Any, **settings: Any) -> Model:
    """A new model that has also learned these documents. It is saved if `output` is given.

    Topics keep their ids and names, and the table `topic_changes` says how they changed.
    Documents that the model has already learned are left out, and no others give an unchanged one.
    """
    with Job(settings, documents) as job:
        clear_metrics(job)
        parent = Parent.load(job, model, "--model")
        job.use_columns_of(parent.model)
        updated = _update(job, parent, without_values(job.settings))
        save_metrics(job, model_metrics(updated))
    return updated


def _update(job: Job, parent: Parent, settings: Mapping[str, Any]) -> Model:
    inherited = _inherited(parent.model, settings)
    words = parent.model.vocabulary.without_rare_words().remembering(inherited["rare_word_memory"])
    old = replace(parent.model, vocabulary=words)
    request = request_of(UPDATE_RESULT, settings) | inherited
    with open_run(job, request, parent) as run:
        require_same_form(run.documents, old.vocabulary.recipe)
        sample, seed = SampleSettings.pick(settings), inherited["seed"]
        with read_documents(run.documents, old.vocabulary.recipe, sample, seed) as reading:
            is_known = Ledger.of(old).holds(request["batch_id"], reading.content_fingerprint)
            is_empty = reading.documents["read"] == reading.documents["empty"]
            if done := run.already_done(reading):
                return done
            parent.require_elsewhere(run.output.existing if run.output else None, "an update")
            if is_known or is_empty:
                why = _ALREADY_LEARNED if is_known else "was given no words"
                return run.save(_with_changes(_unchanged(run, old, reading, why), old))
            return run.save(_with_changes(_learn(run, old, reading), old))


def _inherited(old: Model, settings: Mapping[str, Any]) -> dict[str, Any]:
    defaults = TextSettings().model_dump() | SamplerSettings().model_dump()
    given = InheritedSettings.pick(settings).model_dump(exclude_none=True)
    values = defaults | dict(old.manifest.settings) | given
    return {name: values[name] for name in InheritedSettings.model_fields}


def _learn(run: ModelRun, old: Model, whole: Reading) -> Model:
    ledger, text = Ledger.of(old), TextSettings.pick(run.request)
    reading, warnings = unlearned(whole, old)
    used = reading.documents["used"]
    if reading.documents.get("already_learned") and not used:
        return _unchanged(run, old, reading, _ALREADY_LEARNED)
    counts = collect_counts(word_counts(reading.distinct, reading.selection), old.vocabulary, text)
    vocabulary = grown(old.vocabulary, counts, text, ledger.documents + used)
    vocabulary = replace(vocabulary, recipe=reading.recipe)
    batch_counts = counts_by_id(vocabulary, counts)
    tokens, decay = int(batch_counts.sum()), 1.0
    if tokens:
        half_life = UpdateSettings.pick(run.request).half_life
        decay = decay_of(half_life, old.topics, tokens, ledger.batches[0].tokens)
        corpus = corpus_of(reading, vocabulary)
        corpus = replace(
            corpus,
            word_counts=batch_counts,
            size=replace(corpus.size, tokens=tokens),
            documents=reading.documents | corpus.documents,
        )
        model = _fit(run, old, reading, corpus, decay)
    else:
        model = _unchanged(run, old, reading, "knows no word of the documents to train on")
        if vocabulary.words == old.vocabulary.words:
            # Their words still count towards --min-df.
            model = replace(model, vocabulary=vocabulary)
            model = _with_tables(model, recent_documents(reading, old))
    batch_id, fingerprint = run.request["batch_id"], reading.content_fingerprint
    rows = whole.documents["read"], whole.documents["empty"]
    batch = Batch(batch_id, fingerprint, used, tokens, decay, model.model_id, *rows)
    model = replace(model, manifest=model.manifest.with_warnings(warnings))
    return _with_tables(model, {"ledger": ledger.table_with(batch)})


def _fit(run: ModelRun, old: Model, reading: Reading, corpus: Corpus, decay: float) -> Model:
    settings, vocabulary = UpdateSettings.pick(run.request), corpus.vocabulary
    named, unused = {name: topic for topic, name in old.names.items()}, count(len(old.topics))
    seeded = [named[name] if name in named else next(unused) for name in run.seed_words]
    new_topics = max(settings.new_topics, next(unused) - len(old.topics))
    if len(old.topics) + new_topics > MAX_TOPICS:
        raise UserError(f"--new-topics: a model can have at most {MAX_TOPICS:,} topics.")
    seeds = Seeds.of(run.seed_words, seeded, vocabulary)
    seeds = replace(
        seeds, words={**old.manifest.seeds, **seeds.words}, names={**old.names, **seeds.names}
    )

    word_ids = vocabulary.ids_of(old.vocabulary.table["word"])
    all_counts = vocabulary.table["count"].to_numpy()
    step = Update.of(old.topics, word_ids, corpus.word_counts, all_counts, decay, new_topics)
    batch = run.fit(
        reading, corpus, step.plan(settings.iterations, run.request["seed"], corpus.size), seeds
    )
    gained = len(vocabulary) - int((word_ids >= 0).sum())
    note = f"New words: {gained:,}. The old counts keep {decay:.1%} of their weight."
    model = replace(
        batch, topics=step.absorb(batch.topics), manifest=batch.manifest.with_notes(note)
    )
    return finish(model, reading, run.documents, run.doc_topics, run.output, parent=old)


def _unchanged(run: ModelRun, old: Model, reading: Reading, why: str) -> Model:
    if run.output and run.doc_topics:
        if reading.documents["read"]:
            # The reading may have found boilerplate that the unchanged model doesn't know.
            tokenised = reading.batches if reading.recipe == old.vocabulary.recipe else None
            rows = score_documents(run.documents, old, run.doc_topics, tokenised)
        else:
            rows = score_documents(typed_like_training(run.documents, old), old, run.doc_topics)
        stage(rows, run.output.staged(DOC_TOPICS), reading.documents["read"])
    documents = {**reading.documents, "used": 0}
    manifest = replace(run.manifest(reading, old.manifest), documents=documents, scores={})
    news = f"The model {why}, so it is unchanged."
    is_expected = why == _ALREADY_LEARNED or not documents["read"]
    manifest = manifest.with_notes(news) if is_expected else manifest.with_warnings([news])
    return replace(old, manifest=manifest)


def _with_changes(model: Model, old: Model) -> Model:
    trained = training_time(old.manifest, Ledger.of(old))
    model = replace(model, manifest=replace(model.manifest, trained=trained))
    return _with_tables(model, change_tables(old, model, {k: k for k in range(len(old.topics))}))


def _with_tables(model: Model, tables: Mapping[str, pa.Table]) -> Model:
    return replace(model, tables={**model.tables, **tables})
