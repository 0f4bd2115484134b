"""The steps that `train` and `update` share, from the opened output to the saved model."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lda_spark.corpus.documents import Documents
from lda_spark.corpus.prepare import Corpus, Reading
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.runs.fitting import fit_corpus
from lda_spark.runs.job import Job
from lda_spark.runs.parent import Parent
from lda_spark.runs.phases import Phases
from lda_spark.runs.word_lists import seed_words_of
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.settings.output import DocTopicsSettings, ModelFolderSettings
from lda_spark.settings.training import RunSettings
from lda_spark.store.digests import digest
from lda_spark.store.finished import MODEL
from lda_spark.store.model_folder import read_model, write_model
from lda_spark.store.output import Output
from lda_spark.training.plan import Plan
from lda_spark.training.review import Limit
from lda_spark.training.seeding import Seeds, nearby_words, steered, with_prior
from lda_spark.updating.change_flags import with_names_and_changes
from lda_spark.updating.lineage import with_descent

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelRun:
    documents: Documents
    request: dict[str, Any]
    parent: Parent | None
    seed_words: Mapping[str, list[str]]
    doc_topics: DocTopicsSettings | None
    settings: RunSettings
    output: Output | None
    phases: Phases

    def already_done(self, reading: Reading) -> Model | None:
        if not self.output or not self.output.existing:
            return None
        manifest, parent_key = self.output.existing.manifest, self.parent and self.parent.key
        # On a retry after `publish`, the pointer names this very output, or a later model.
        if self.parent and self.parent.follows_from(manifest["model_id"]):
            parent_key = manifest.get("parent_key")
        done = self.output.already_done(self._fingerprint(reading, parent_key))
        if done:
            log.info("%s already holds this model.", done.location)
        return read_model(done) if done else None

    def manifest(self, reading: Reading, earlier: Manifest) -> Manifest:
        """`earlier`, with what this run has read in place of what its own run did."""
        parent_key = self.parent.key if self.parent else None
        return replace(
            earlier,
            settings=self.request,
            fingerprint=self._fingerprint(reading, parent_key),
            content_fingerprint=reading.content_fingerprint,
            source=self.documents.rows.provenance.to_json(),
            parent_path=self.parent.path if self.parent else None,
            parent_key=parent_key,
            documents=reading.documents,
            notes=(*self.documents.notes, *reading.notes),
            warnings=(),
        )

    def fit(self, reading: Reading, corpus: Corpus, plan: Plan, seeds: Seeds) -> Model:
        """A model of this corpus and the seed words alone, whatever prior the plan has."""
        manifest = self.manifest(reading, Manifest()).with_warnings(seeds.warnings)
        manifest = manifest.with_notes(*corpus.notes)
        plan = plan.with_room_for(len(self.seed_words))
        prior = seeds.prior(corpus.vocabulary, corpus.word_counts, plan.topics)
        if prior is not None:
            nearby = corpus.training.map(partial(nearby_words, prior, plan.topics))
            near = nearby.reduce(partial(_add, plan.topics), Counts.empty(prior.words))
            plan = steered(plan, prior, near, corpus.word_counts)
        fitted = fit_corpus(corpus, plan, self.settings, self.output, self.phases)
        manifest = replace(
            manifest,
            documents=corpus.documents,
            tokens=corpus.size.tokens,
            kernel=plan.kernel,
            seeds=seeds.words,
        )
        if plan.search:
            manifest = manifest.with_notes(
                f"Topics found: {len(fitted.topics):,} ({fitted.limit or Limit.SWEEPS}). "
                "For another number, give --topics"
                + (", or cut the tree with `lda-spark edit`." if len(fitted.topics) > 2 else ".")
            )
        topics, tables = with_prior(fitted.topics, prior), {"history": fitted.history}
        return Model(topics, corpus.vocabulary, tables, manifest, seeds.names)

    def save(self, model: Model) -> Model:
        """The finished model, marked with its names, changes and descent."""
        model, warnings = with_names_and_changes(model)
        self.phases.end("scoring")
        manifest = replace(model.manifest.with_warnings(warnings), seconds=self.phases.rounded())
        parent = self.parent.model if self.parent else None
        model = with_descent(replace(model, manifest=manifest), parent)
        if self.output:
            write_model(model, self.output)
        return model

    def _fingerprint(self, reading: Reading, parent_key: object) -> str:
        return digest(reading.fingerprint, reading.recipe.to_json(), self.seed_words, parent_key)


def _add(topics: int, first: Counts, second: Counts) -> Counts:
    return add_counts([first, second], topics)


@contextmanager
def open_run(job: Job, request: dict[str, Any], parent: Parent | None) -> Iterator[ModelRun]:
    settings, phases = job.settings, Phases()
    documents, seed_words = job.documents(), seed_words_of(job)
    wants_doc_topics = ModelFolderSettings.pick(settings).doc_topics
    doc_topics = DocTopicsSettings.pick(settings) if wants_doc_topics else None
    run = RunSettings.pick(settings)
    with job.output_folder(MODEL, request) as output:
        yield ModelRun(documents, request, parent, seed_words, doc_topics, run, output, phases)
