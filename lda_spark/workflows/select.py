"""Choosing the number of topics and the priors by cross-validation."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import (
    Corpus,
    build_vocabulary,
    corpus_of,
    read_documents,
    recipe_for,
)
from lda_spark.evaluation.choice import (
    LongDocuments,
    Trial,
    fair_perplexities,
    folds_table,
    recommend,
    scores_table,
)
from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.folds import Fold, split_corpus
from lda_spark.evaluation.measuring import Sums, sum_over
from lda_spark.evaluation.spread import SpreadMeter
from lda_spark.model.flags import NARROW
from lda_spark.model.perplexity import LogScore
from lda_spark.model.topics import Topics
from lda_spark.report.curve import curve_page
from lda_spark.runs.fitting import fit_corpus, lay_out
from lda_spark.runs.job import Job
from lda_spark.runs.metrics import clear_metrics, save_metrics
from lda_spark.runs.word_lists import without_values, word_lists_of
from lda_spark.settings.evaluation import SelectionSettings
from lda_spark.settings.groups import SELECT, SELECT_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, RunSettings, SamplerSettings, SampleSettings
from lda_spark.store.digests import digest
from lda_spark.store.finished import Finished
from lda_spark.training.plan import chosen_alpha, make_plan
from lda_spark.training.scores import is_still_improving

KIND = "selection"
CURVE = "curve.html"

log = logging.getLogger(__name__)


@takes(*SELECT)
def select(documents: Any, **settings: Any) -> dict[str, Any]:
    """Cross-validate every combination of `topics`, `alpha` and `beta`, each a list.

    Returns the `best` setting, the `reason` for it, and all `scores`. With `output`, the tables
    `scores` and `folds` and the page `curve.html` are written there.
    """
    with Job(settings, documents) as job:
        clear_metrics(job)
        result = _select(job, without_values(settings))
        save_metrics(job, result)
    return result


def _select(job: Job, settings: dict[str, Any]) -> dict[str, Any]:
    wanted, text = SelectionSettings.pick(settings), TextSettings.pick(settings)
    sampler, run = SamplerSettings.pick(settings), RunSettings.pick(settings)
    candidates, sample = wanted.candidates(), SampleSettings(max_documents=wanted.max_documents)
    word_lists, selected = word_lists_of(job), job.documents()
    with (
        job.output_folder(KIND, request_of(SELECT_RESULT, settings)) as output,
        read_documents(
            selected, recipe_for(selected, text, *word_lists), sample, sampler.seed
        ) as reading,
    ):
        fingerprint = digest(reading.content_fingerprint, reading.recipe.to_json())
        if output and (done := output.already_done(fingerprint)):
            log.info("%s already holds this selection.", output.location)
            return _with_curve(done)
        corpus = corpus_of(reading, build_vocabulary(reading, text))
        trials = cross_validate(corpus, candidates, wanted.folds, sampler, run)
        best, reason = recommend(trials)
        result = {"best": best.summary(), "reason": reason, "scores": [t.summary() for t in trials]}
        if output is None:
            return result
        output.write_table("scores", scores_table(trials, best))
        output.write_table("folds", folds_table(trials))
        return _with_curve(output.commit(fingerprint, result))


def cross_validate(
    corpus: Corpus,
    candidates: Sequence[ModelSettings],
    folds: int,
    sampler: SamplerSettings,
    run: RunSettings,
) -> list[Trial]:
    parts = split_corpus(corpus, folds, sampler.seed)
    candidates = [each.replace(alpha=chosen_alpha(each, corpus.size)) for each in candidates]
    # If the largest model can't fit in memory, that is said before any other is trained.
    lay_out(parts[0][1], make_plan(candidates[-1], sampler, parts[0][1].size), run)
    trials, held_out, unsettled = [], [], 0
    for number, candidate in enumerate(candidates, 1):
        measures, scores = [], []
        for fold, rest in parts:
            fitted = fit_corpus(rest, make_plan(candidate, sampler, rest.size), run)
            unsettled += is_still_improving(fitted.history, rest.size.tokens)
            measured, score = _measure(corpus, fold, rest, fitted.topics)
            measures.append(measured)
            scores.append(score)
        trial = Trial(candidate, measures)
        log.info(f"{number} of {len(candidates)}: {trial}: perplexity {trial.perplexity:,.1f}.")
        trials.append(trial)
        held_out.append(scores)
    if unsettled:
        fits = folds * len(candidates)
        log.warning("%d of %d fits were still improving. Raise --iterations.", unsettled, fits)
    by_fold = [fair_perplexities(scores) for scores in zip(*held_out, strict=True)]
    return [
        Trial(
            trial.setting, [{**m, "perplexity": p} for m, p in zip(trial.folds, own, strict=True)]
        )
        for trial, own in zip(trials, zip(*by_fold, strict=True), strict=True)
    ]


def _measure(
    corpus: Corpus, fold: Fold, rest: Corpus, topics: Topics
) -> tuple[dict[str, float | None], tuple[LogScore, LongDocuments]]:
    spread = rest.training.map(SpreadMeter.of(topics, rest.size.documents).measure)
    flags = sum_over(spread, lambda each: {"spread": each})["spread"].flags(topics)
    measure = partial(_measure_bags, fold, topics, TopWords.of(topics), flags[NARROW])
    sums = sum_over(corpus.training, measure)
    measures = {
        "perplexity": sums["held_out"].perplexity,
        "coherence": sums["words"].summary(np.concatenate(list(flags.values())))["coherence"],
        "fitted_alpha": float(topics.alpha.mean()),
        "fitted_beta": float(topics.beta),
    }
    return measures, (sums["held_out"], sums["long"])


def _measure_bags(
    fold: Fold, topics: Topics, top_words: TopWords, narrow: Array, bags: Bags
) -> Sums:
    score, long = LongDocuments.of(fold.held_out(bags), topics, narrow)
    return {"held_out": score, "long": long, "words": top_words.count(bags)}


def _with_curve(finished: Finished) -> dict[str, Any]:
    """The curve follows from the table, so a rerun draws it again if it was cut short."""
    scores = finished.table("scores")
    (finished.location / CURVE).write(curve_page(scores, finished.manifest["reason"]))
    return {name: finished.manifest[name] for name in ("best", "reason", "scores")}
