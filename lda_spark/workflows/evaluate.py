"""Scoring a model on documents, alone or against a baseline."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import GateError, UserError
from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.learned import Learned
from lda_spark.evaluation.measuring import Prediction, Sums, sum_over
from lda_spark.evaluation.shared_words import SharedWords
from lda_spark.model.model import Model
from lda_spark.model.perplexity import completion
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.metrics import save_metrics
from lda_spark.scoring.doc_topics import require_same_form
from lda_spark.settings.evaluation import EvaluationSettings
from lda_spark.settings.groups import EVALUATE
from lda_spark.settings.keywords import takes
from lda_spark.text.tokenizer import tokenize

log = logging.getLogger(__name__)


@takes(*EVALUATE)
def evaluate(
    model: ModelOrPath, documents: Any, baseline: ModelOrPath | None = None, **settings: Any
) -> dict[str, Any]:
    """The model's `perplexity`, `coherence` and `unknown_token_share` on the documents, and more.

    With a baseline, the perplexities are of the documents that neither model has learned and of the
    words that both know. `GateError` is raised, with the result as its `metrics`, if the model's
    exceeds the baseline's by more than `margin`.
    """
    if baseline is None and "margin" in settings:
        log.warning("Without --baseline there is no gate, and --margin does nothing.")
    with Job(settings, documents) as job:
        new, old = job.model(model), None if baseline is None else job.model(baseline, "--baseline")
        try:
            metrics = _evaluate(job.documents(), new, old, EvaluationSettings.pick(settings))
        except GateError as failure:
            save_metrics(job, failure.metrics)
            raise
        save_metrics(job, metrics)
    return metrics


def _evaluate(
    selected: Documents, new: Model, old: Model | None, rules: EvaluationSettings
) -> dict[str, Any]:
    require_same_form(selected, new.vocabulary.recipe)
    if old is None:
        measure = partial(_measure, _Scorer.of(new), new.topics, rules.unseen_only)
    else:
        require_same_form(selected, old.vocabulary.recipe)
        measure = partial(_compare, _Scorer.of(new), _Scorer.of(old), SharedWords.of(new, old))
    sums = sum_over(selected.contents(), measure) or measure(_no_content(selected.tokenised))
    read, told, seen = sums["documents"].tolist()
    metrics = {
        "model_id": new.model_id,
        **sums["prediction"].summary(),
        **sums["words"].summary(),
        "documents": read,
        "learned_document_share": seen / told if told else None,
    }
    if old is not None:
        return _gate(metrics, sums, new, old, rules.margin)
    if metrics["perplexity"] is None:
        which = "that the model hasn't learned " * rules.unseen_only
        raise UserError(
            f"Of {read:,} documents, none {which}has two words that the model knows, so there is "
            "nothing to score. Check --input and its columns."
        )
    if seen and not rules.unseen_only:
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
    return new.survey(batch) | {
        "prediction": Prediction.of(completion(scored, shared.first), batch, picks, new.vocabulary),
        "baseline": completion(scored, shared.second),
        "baseline_words": old.top_words.count(old.known(old_batch)),
    }


def _no_content(is_tokens: bool) -> pa.Array:
    return pa.array([], pa.list_(pa.string()) if is_tokens else pa.string())


def _gate(
    metrics: dict[str, Any], sums: Sums, new: Model, old: Model, margin: float
) -> dict[str, Any]:
    ours, theirs = metrics["perplexity"], sums["baseline"].perplexity
    change = ours / theirs - 1 if theirs else None
    baseline = {"model_id": old.model_id, "perplexity": theirs, **sums["baseline_words"].summary()}
    passed = new.model_id == old.model_id or (change is not None and change <= margin)
    metrics |= {"baseline": baseline, "change": change, "margin": margin, "passed": passed}
    if passed:
        return metrics
    if change is not None:
        raise GateError(
            f"The model's perplexity, {ours:,.1f}, is {change:.1%} above the baseline's, "
            f"{theirs:,.1f}, on {metrics['scored_documents']:,} documents. --margin is {margin:g}.",
            metrics,
        )
    problem = (
        f"The models can't be compared: none of the {metrics['documents']:,} documents is new to "
        "both and has two words that both know."
    )
    if any(Learned.by(new).holdouts.values()):
        raise GateError(problem, metrics)
    raise UserError(f"{problem} Give other documents, or train and update with --holdout.")
