"""Scoring a model on documents, alone or against a baseline."""

import logging
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import GateError, UserError
from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.comparison import Comparison
from lda_spark.evaluation.learned import Learned
from lda_spark.evaluation.measuring import Prediction, Sums, sum_over
from lda_spark.evaluation.shared_words import SharedWords
from lda_spark.model.flags import BACKGROUND, NARROW, flagged
from lda_spark.model.model import Model
from lda_spark.model.perplexity import LogScore, completion
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.metrics import clear_metrics, save_metrics
from lda_spark.scoring.doc_topics import require_same_form
from lda_spark.settings.base import flag
from lda_spark.settings.evaluation import EvaluationSettings, GateSettings
from lda_spark.settings.groups import EVALUATE
from lda_spark.settings.keywords import takes
from lda_spark.store.finished import MODEL, find_finished
from lda_spark.store.model_folder import folder_of
from lda_spark.store.verdicts import Verdict, write_verdict
from lda_spark.text.tokenizer import tokenize
from lda_spark.updating.change_flags import change_warnings
from lda_spark.updating.gate import Check, Day, checks_of
from lda_spark.updating.lineage import is_update_of

log = logging.getLogger(__name__)


@takes(*EVALUATE)
def evaluate(
    model: ModelOrPath, documents: Any, baseline: ModelOrPath | None = None, **settings: Any
) -> dict[str, Any]:
    """The model's `perplexity`, `coherence` and `unknown_token_share` on the documents, and more.

    With a baseline, the perplexities are of the documents that neither model has learned and of the
    words that both know. `GateError` is raised, with the result as its `metrics`, if one of the
    gate's `checks` fails. The verdict is kept in the model's folder, for `publish`.
    """
    rules = GateSettings.pick(settings)
    if baseline is None and rules.model_fields_set:
        unused = flag(min(rules.model_fields_set))
        log.warning("Without --baseline there is no gate, and %s does nothing.", unused)
    with Job(settings, documents) as job:
        clear_metrics(job)
        new, old = job.model(model), None if baseline is None else job.model(baseline, "--baseline")
        unseen_only = EvaluationSettings.pick(settings).unseen_only
        job.use_columns_of(new)
        metrics = _evaluate(job.documents(), new, old, unseen_only, rules)
        if old is not None:
            _record(job, new, Verdict(old.model_id, metrics["failures"]))
        save_metrics(job, metrics)
    if metrics.get("failures"):
        raise GateError(" ".join(["The gate failed.", *metrics["failures"]]), metrics)
    return metrics


def _evaluate(
    selected: Documents, new: Model, old: Model | None, unseen_only: bool, rules: GateSettings
) -> dict[str, Any]:
    require_same_form(selected, new.vocabulary.recipe)
    if old is None:
        measure = partial(_measure, _Scorer.of(new), new.topics, unseen_only)
    else:
        require_same_form(selected, old.vocabulary.recipe)
        measure = partial(_compare, _Scorer.of(new), _Scorer.of(old), SharedWords.of(new, old))
    sums = sum_over(selected.contents(), measure) or measure(_no_content(selected.tokenised))
    read, told, seen = sums["documents"].tolist()
    metrics = {
        "model_id": new.model_id,
        **sums["prediction"].summary(),
        **sums["words"].summary(flagged(new.tables, BACKGROUND, NARROW)),
        "documents": read,
        "learned_document_share": seen / told if told else None,
    }
    if old is not None:
        return _gate(metrics, sums, new, old, rules)
    if metrics["perplexity"] is None:
        which = "that the model hasn't learned " * unseen_only
        raise UserError(
            f"Of {read:,} documents, none {which}has two words that the model knows, so there is "
            "nothing to score. Check --input and its columns."
        )
    if seen and not unseen_only:
        log.warning(
            f"The model was trained on {seen / told:.0%} of these documents, which flatters its "
            "perplexity. --unseen-only leaves them out."
        )
    return metrics


@dataclass(frozen=True)
class _Scorer:
    """What the tasks need of a model, but for its topics."""

    vocabulary: Vocabulary
    top_words: TopWords
    learned: Learned

    @staticmethod
    def of(model: Model) -> _Scorer:
        return _Scorer(model.vocabulary, TopWords.of(model.topics), Learned.by(model))

    def read(self, content: pa.Array) -> Tokenised:
        return Tokenised.of(tokenize(content, self.vocabulary.recipe))

    def known(self, batch: Tokenised) -> Bags:
        return batch.known_to(self.vocabulary)

    def survey(self, batch: Tokenised) -> Sums:
        bags = batch.bags
        counts = [len(bags), self.learned.can_tell(bags).sum(), self.learned.seen(bags).sum()]
        return {"words": self.top_words.count(self.known(batch)), "documents": np.array(counts)}


def _measure(scorer: _Scorer, topics: Topics, unseen_only: bool, content: pa.Array) -> Sums:
    batch = scorer.read(content)
    picks = scorer.learned.unseen(batch.bags) if unseen_only else batch.bags.lengths > 0
    score = completion(scorer.known(batch).take(picks), topics)
    prediction = Prediction.of(score, batch, picks, scorer.vocabulary)
    return scorer.survey(batch) | {"prediction": prediction}


def _compare(new: _Scorer, old: _Scorer, shared: SharedWords, content: pa.Array) -> Sums:
    batch = new.read(content)
    # A key hashes a document's words, so each model knows it by the key of its own recipe.
    old_batch = batch if old.vocabulary.recipe == new.vocabulary.recipe else old.read(content)
    picks = new.learned.unseen(batch.bags) & old.learned.unseen(old_batch.bags)
    scored = new.known(batch).take(picks).translated(shared.ids)
    comparison, has_words = (
        Comparison.of(scored, shared.first, shared.second),
        old_batch.bags.lengths > 0,
    )
    return new.survey(batch) | {
        "prediction": Prediction.of(comparison.new, batch, picks, new.vocabulary),
        "comparison": comparison,
        "with_words": int(has_words.sum()),
        "baseline_tokens": Prediction.of(LogScore(), old_batch, has_words, old.vocabulary),
        "baseline_words": old.top_words.count(old.known(old_batch)),
    }


def _no_content(is_tokens: bool) -> pa.Array:
    return pa.array([], pa.list_(pa.string()) if is_tokens else pa.string())


def _gate(
    metrics: dict[str, Any], sums: Sums, new: Model, old: Model, rules: GateSettings
) -> dict[str, Any]:
    comparison: Comparison = sums["comparison"]
    day = Day(metrics["documents"], sums["with_words"], sums["baseline_tokens"])
    checks = checks_of(new, old, day, comparison, rules)
    if comparison.change is None and new.model_id != old.model_id:
        checks = _without_comparison(checks, new, old, day.rows)
    baseline = {"model_id": old.model_id, "perplexity": comparison.old.perplexity}
    warnings = [check.message for check in checks if check.status == "warning"]
    warnings += change_warnings(new) if new.manifest.parent == old.model_id else []
    for warning in warnings:
        log.warning("Warning: %s", warning)
    return metrics | {
        "baseline": baseline
        | sums["baseline_words"].summary(flagged(old.tables, BACKGROUND, NARROW)),
        "change": comparison.change,
        "margin": rules.margin,
        "checks": list(map(asdict, checks)),
        "warnings": warnings,
        "failures": [
            f"Check '{check.name}': {check.message} {check.setting} is {check.limit:g}."
            for check in checks
            if check.status == "failed"
        ],
        "passed": all(check.status != "failed" for check in checks),
    }


def _without_comparison(checks: list[Check], new: Model, old: Model, rows: int) -> list[Check]:
    """A small day may hold no document out. An update is then judged by the other checks."""
    has_holdout = any(new.manifest.holdouts.values())
    if any(check.status == "failed" for check in checks) or (
        has_holdout and is_update_of(new, old)
    ):
        return checks
    problem = (
        f"The models can't be compared: none of the {rows:,} documents is new to both and has two "
        "words that both know."
    )
    if not has_holdout:
        raise UserError(f"{problem} Give other documents, or train and update with --holdout.")
    *others, perplexity = checks
    return [*others, replace(perplexity, status="failed", message=problem)]


def _record(job: Job, model: Model, verdict: Verdict) -> None:
    """In the model's folder, if it has one."""
    if not (saved := folder_of(model)):
        return
    try:
        folder = find_finished(job.engines.locate(saved[0]), MODEL)
        if folder and folder.manifest["run"] == saved[1]:
            write_verdict(folder, verdict)
    except OSError as error:
        log.warning("`publish` won't know of this verdict, since it can't be saved: %s.", error)
