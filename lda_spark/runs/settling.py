"""Letting edited topics settle: sampling documents again, from where the edit has left them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import Corpus, Reading, corpus_of, read_documents
from lda_spark.editing.regrouping import Regrouping
from lda_spark.editing.splitting import first_half
from lda_spark.editing.tables import with_changes
from lda_spark.errors import UserError
from lda_spark.evaluation.learned import Learned
from lda_spark.model.flags import BACKGROUND, flagged
from lda_spark.model.model import Model
from lda_spark.runs.finishing import finish
from lda_spark.runs.job import Job
from lda_spark.runs.model_run import ModelRun, open_run
from lda_spark.runs.parent import Parent
from lda_spark.sampling.counts import weighted_sum
from lda_spark.scoring.doc_topics import require_same_form
from lda_spark.settings.training import ModelSettings, SamplerSettings, SampleSettings
from lda_spark.training.plan import CorpusSize, Plan, make_plan
from lda_spark.training.schedule import background_boost
from lda_spark.training.seeding import Seeds, with_prior
from lda_spark.updating.lineage import Ledger

_SWEEPS = 100
_NEGLIGIBLE = 0.02


def settle(job: Job, parent: Parent, regrouping: Regrouping, request: dict[str, Any]) -> Model:
    """The edited model after sweeps over the job's documents, saved if there is an output."""
    old, sample = parent.model, SampleSettings.pick(request)
    with open_run(job, request, parent) as run:
        require_same_form(run.documents, old.vocabulary.recipe)
        with read_documents(
            run.documents, old.vocabulary.recipe, sample, request["seed"], finds_boilerplate=False
        ) as reading:
            if done := run.already_done(reading):
                return done
            model = _settled(run, reading, regrouping)
            model = finish(
                model, reading, run.documents, run.doc_topics, run.output, old, keeps_topics=False
            )
        return run.save(with_changes(model, regrouping))


def _settled(run: ModelRun, reading: Reading, regrouping: Regrouping) -> Model:
    old, request = regrouping.old, run.request
    corpus, seen = _known_words(reading, old)
    halves = {k: first_half(corpus, old.topics, k, request["seed"]) for k in request["split"]}
    edited = regrouping.model(halves)
    # The old counts stand for the documents that the model has learned and this input lacks.
    absent = 1 - seen / max(1, Ledger.of(old).documents)
    topics = len(edited.topics)
    rest = (
        weighted_sum([(edited.topics.word_topic, absent)], topics) if absent > _NEGLIGIBLE else None
    )
    plan = replace(_plan(edited, corpus, request, is_whole=rest is None), prior=rest)
    if request["cut"] and plan.learn_alpha:
        plan = _with_background(plan, regrouping, corpus.size)
    model = run.fit(reading, corpus, plan, Seeds(edited.manifest.seeds, edited.names))
    manifest = replace(model.manifest, trained=old.manifest.trained)
    if rest is not None:
        manifest = manifest.with_notes(
            f"The input lacks about {absent:.0%} of the documents that the model has learned, so "
            "the old counts keep that much of their weight."
        )
    tables = {name: old.tables[name] for name in old.tables.keys() & {"ledger"}} | dict(
        model.tables
    )
    return replace(model, topics=with_prior(model.topics, rest), tables=tables, manifest=manifest)


def _with_background(plan: Plan, regrouping: Regrouping, size: CorpusSize) -> Plan:
    """A cut joins the background to some subject, and the general words would then spread."""
    backgrounds, alpha = set(flagged(regrouping.old.tables, BACKGROUND).tolist()), plan.alpha.copy()
    heirs = [k for k, sources in enumerate(regrouping.sources) if backgrounds & set(sources)]
    alpha[heirs[:1]] += background_boost(size.tokens / size.documents)
    return replace(plan, alpha=alpha, start=plan.start and replace(plan.start, alpha=alpha))


def _known_words(reading: Reading, old: Model) -> tuple[Corpus, float]:
    """The corpus in the model's words, and about how many of its documents were learned."""
    corpus, words = corpus_of(reading, old.vocabulary), len(old.vocabulary)
    counted = corpus.training.map(partial(_count, Learned.by(old), words))
    sums = counted.reduce(np.add, np.zeros(words + 2, np.int64))
    word_counts, (seen, sampled) = sums[:words], sums[words:].tolist()
    size = replace(corpus.size, tokens=int(word_counts.sum()))
    if not size.tokens:
        raise UserError(
            f"{reading.origin} has no word that the model knows. Give the documents that it was "
            "trained on, or edit without --input."
        )
    return replace(corpus, word_counts=word_counts, size=size), size.documents * seen / max(
        1, sampled
    )


def _count(learned: Learned, words: int, bags: Bags) -> Array:
    known = np.count_nonzero(learned.seen(bags)), np.count_nonzero(learned.can_tell(bags))
    return np.append(np.bincount(bags.words, minlength=words), known)


def _plan(edited: Model, corpus: Corpus, request: Mapping[str, Any], is_whole: bool) -> Plan:
    """The priors that were learned are learned again, unless the input is only a part."""
    start, settings = edited.topics, edited.manifest.settings
    wanted = ModelSettings(
        topics=len(start), alpha=tuple(start.alpha.clip(1e-6, 1e4).tolist()), beta=start.beta
    )
    plan = make_plan(wanted, SamplerSettings(seed=request["seed"], sampler="fast"), corpus.size)
    schedule = replace(
        plan.schedule,
        iterations=_SWEEPS,
        spare_topics=0,
        background=0.0,
        alpha_heat=1.0,
        merge_after=_SWEEPS * 3 // 10,
        cool_after=_SWEEPS * 6 // 10,
        average_after=_SWEEPS * 3 // 4,
    )
    is_even = len(set(edited.topics.alpha.tolist())) == 1
    return replace(
        plan,
        start=start,
        schedule=schedule,
        learn_alpha=is_whole and not is_even,
        learn_beta=is_whole and settings.get("beta", "auto") == "auto",
    )
