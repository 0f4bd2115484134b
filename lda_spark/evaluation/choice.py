"""From the scores of cross-validation to a recommended setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.model.perplexity import LogScore, completion_steps
from lda_spark.model.topics import Topics
from lda_spark.sampling.inference import infer_weights
from lda_spark.settings.training import ModelSettings

_NEGLIGIBLE = 0.005
"""A part of the perplexity that isn't worth more topics, however certain it is."""

_LONG_DOCUMENTS = 500

_MEASURES = ("perplexity", "coherence", "fitted_alpha", "fitted_beta")
_SETTING = {"topics": pa.int32(), "alpha": pa.string(), "beta": pa.string()}
FOLDS_SCHEMA = pa.schema(_SETTING | {"fold": pa.int32()} | dict.fromkeys(_MEASURES, pa.float64()))
SCORES_SCHEMA = pa.schema(
    _SETTING
    | dict.fromkeys(("perplexity", "perplexity_se", "coherence", "coherence_se"), pa.float64())
    | {"fitted_alpha": pa.float64(), "fitted_beta": pa.float64(), "recommended": pa.bool_()}
)


@dataclass(frozen=True, eq=False)
class Trial:
    """A setting, and its measures in each fold."""

    setting: ModelSettings
    folds: Sequence[Mapping[str, float | None]]

    def values(self, measure: str) -> list[float]:
        return [value for fold in self.folds if (value := fold[measure]) is not None]

    def mean(self, measure: str) -> float | None:
        return float(np.mean(values)) if (values := self.values(measure)) else None

    @property
    def perplexity(self) -> float:
        return float(np.mean(self.values("perplexity")))

    def summary(self) -> dict[str, Any]:
        """The setting as `train` takes it, with means and standard errors."""
        summary: dict[str, Any] = self.setting.model_dump(mode="json", include=set(_SETTING))
        if len(summary["alpha"]) == 1:
            [summary["alpha"]] = summary["alpha"]
        for measure in ("perplexity", "coherence"):
            summary[measure] = self.mean(measure)
            summary[f"{measure}_se"] = _standard_error(self.values(measure))
        return summary | {prior: self.mean(prior) for prior in ("fitted_alpha", "fitted_beta")}

    def labels(self) -> dict[str, Any]:
        """The setting as the tables hold it, where a number and a rule share a column."""
        summary = self.summary()
        texts = {
            name: str(summary[name]).strip("[]").replace(" ", "") for name in ("alpha", "beta")
        }
        return {"topics": self.setting.topics, **texts}

    def __str__(self) -> str:
        return "K = {topics}, alpha = {alpha}, beta = {beta}".format(**self.labels())


@dataclass(frozen=True)
class LongDocuments:
    """The scores of a fold's longest held-out documents, which alone can sway its perplexity."""

    rows: Array
    """int64 [documents, 4]: scored tokens, key, steps, and whether a narrow topic leads it."""

    @staticmethod
    def of(bags: Bags, topics: Topics, narrow: Array) -> tuple[LogScore, LongDocuments]:
        """With the score of all the documents."""
        steps, tokens = completion_steps(bags, topics)
        rows = np.column_stack([tokens, bags.keys.view(np.int64), steps, np.zeros_like(steps)])
        longest = _longest(rows)
        if len(narrow):
            leaders = infer_weights(bags.take(longest), topics.phi).argmax(axis=1)
            rows[longest, 3] = np.isin(leaders, narrow)
        score = LogScore(int(steps.sum()), int(tokens.sum()), int(np.count_nonzero(tokens)))
        return score, LongDocuments(rows[longest])

    def __add__(self, other: LongDocuments) -> LongDocuments:
        rows = np.vstack([self.rows, other.rows])
        return LongDocuments(rows[_longest(rows)])


def _longest(rows: Array) -> Array:
    return np.lexsort((rows[:, 1], -rows[:, 0]))[:_LONG_DOCUMENTS]


def fair_perplexities(scores: Sequence[tuple[LogScore, LongDocuments]]) -> list[float | None]:
    """Of several settings on one fold, less the documents that any of them has a narrow topic for.

    A few encoded attachments would otherwise favour whichever K can spare them a topic.
    """
    is_odd = np.any([long.rows[:, 3] for _, long in scores], axis=0)
    perplexities = []
    for score, long in scores:
        tokens, _, steps, _ = long.rows[is_odd].sum(axis=0).tolist()
        rest = LogScore(score.steps - steps, score.tokens - tokens)
        perplexities.append(rest.perplexity or score.perplexity)
    return perplexities


def recommend(trials: Sequence[Trial]) -> tuple[Trial, str]:
    """The fewest topics that predict as well as the best setting does, and the reason."""
    lowest = min(trials, key=lambda trial: trial.perplexity)
    as_good = [trial for trial in trials if _is_as_good(trial, lowest)]
    best = min(as_good, key=lambda trial: (trial.setting.topics, trial.perplexity))
    reasons = [f"{lowest} has the lowest held-out perplexity, {lowest.perplexity:,.1f}."]
    if best is not lowest:
        reasons.append(
            f"{best} is recommended: it has fewer topics, and its {best.perplexity:,.1f} is within "
            f"{_NEGLIGIBLE:.1%} or one standard error of that."
        )
    tried = sorted({int(trial.setting.topics) for trial in trials})
    if len(tried) > 1 and best.setting.topics == tried[-1]:
        reasons.append("It is the largest K tried, so more topics may predict better still.")
    if len(tried) > 1 and best.setting.topics == tried[0] > 1:
        reasons.append("It is the smallest K tried, so fewer topics may do as well.")
    coherence = {trial: trial.mean("coherence") or 0.0 for trial in trials}
    clearest = max(trials, key=coherence.__getitem__)
    if coherence[clearest] - coherence[best] > (best.summary()["coherence_se"] or 0):
        reasons.append(
            f"For topics that people will read, consider {clearest}, whose coherence is higher: "
            f"{coherence[clearest]:.3f} against {coherence[best]:.3f}."
        )
    return best, " ".join(reasons)


def scores_table(trials: Sequence[Trial], best: Trial) -> pa.Table:
    rows = [trial.summary() | trial.labels() | {"recommended": trial is best} for trial in trials]
    return pa.Table.from_pylist(rows, SCORES_SCHEMA)


def folds_table(trials: Sequence[Trial]) -> pa.Table:
    rows = [
        {**trial.labels(), "fold": number, **fold}
        for trial in trials
        for number, fold in enumerate(trial.folds)
    ]
    return pa.Table.from_pylist(rows, FOLDS_SCHEMA)


def _is_as_good(trial: Trial, lowest: Trial) -> bool:
    """Compared fold by fold, since a hard fold is hard for every setting."""
    excess = np.subtract(trial.values("perplexity"), lowest.values("perplexity"))
    allowed = max(_standard_error(excess.tolist()) or 0, _NEGLIGIBLE * lowest.perplexity)
    return bool(excess.mean() <= allowed)


def _standard_error(values: Sequence[float]) -> float | None:
    return float(np.std(values, ddof=1) / np.sqrt(len(values))) if len(values) > 1 else None
