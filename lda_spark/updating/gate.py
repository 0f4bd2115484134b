"""Whether a new model may take its baseline's place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from lda_spark.evaluation.comparison import Comparison
from lda_spark.evaluation.measuring import Prediction
from lda_spark.model.listing import printable
from lda_spark.model.model import Model
from lda_spark.model.rare_words import rare_tokens
from lda_spark.settings.base import flag
from lda_spark.settings.evaluation import GateSettings
from lda_spark.updating.changes import Profile, profiles
from lda_spark.updating.lineage import Ledger, is_update_of
from lda_spark.updating.takeovers import Cause, Gains

type Status = Literal["passed", "warning", "failed"]

_WARNING_AT = 0.5
"""Of a check's limit."""

_WORDS_SHOWN = 5
_NOTABLE_SIMILARITY = 0.8
_TOPICS_FOR_A_THEME = 2
_CAUSES: dict[Cause, str] = {
    "theme": "It looks like a new theme. `update --new-topics 1` would give it its own topic.",
    "few documents": "A few documents that repeat those words did it.",
    "junk": "What it gained is repetitive, random or mostly unknown words.",
}


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    value: float | None
    limit: float
    setting: str
    message: str


@dataclass(frozen=True)
class Day:
    """The documents, as the baseline reads them."""

    rows: int
    with_words: int
    tokens: Prediction


def checks_of(
    new: Model, old: Model, day: Day, comparison: Comparison, rules: GateSettings
) -> list[Check]:
    """Those that apply. Only a training or an edit is meant to change the topics."""
    checks = [*_lost_text(old, day, rules), *_unknown_words(old, day, rules)]
    if is_update_of(new, old):
        before, now = profiles(old), profiles(new)
        checks += [
            _topic_change(Gains(new, old), before, now, rules),
            _share_gain(new, old, now, rules),
        ]
    if new.model_id != old.model_id:
        checks.append(_perplexity(comparison, rules))
    return checks


def _judged(
    name: str, value: float, rules: GateSettings, setting: str, message: str, least: float | None
) -> Check:
    """It fails only if `least`, the value less what chance could explain, passes the limit."""
    limit = getattr(rules, setting)
    status: Status = "warning" if value > _WARNING_AT * limit else "passed"
    status = "failed" if least is not None and least > limit else status
    return Check(name, status, value, limit, flag(setting), printable(message))


def _lost_text(old: Model, day: Day, rules: GateSettings) -> Iterator[Check]:
    if not day.rows:
        return
    usual, share = Ledger.of(old).share_with_words, day.with_words / day.rows
    chance = 2 * math.sqrt(share * (1 - share) / day.rows)
    message = (
        f"{day.rows - day.with_words:,} of {day.rows:,} rows have no words, where {1 - usual:.0%} "
        "is usual."
    )
    lost, least = max(0, 1 - share / usual), 1 - (share + chance) / usual
    yield _judged("lost text", lost, rules, "max_lost_text", message, least)


def _unknown_words(old: Model, day: Day, rules: GateSettings) -> Iterator[Check]:
    if not (tokens := day.tokens.known + day.tokens.unknown):
        return
    usual, share = _usual_unknown_share(old), day.tokens.unknown / tokens
    excess = max(0, (share - usual) / (1 - usual)) if usual < 1 else 0
    message = (
        f"{share:.0%} of the tokens are new to the baseline, where about {usual:.0%} is usual."
    )
    yield _judged("unknown words", excess, rules, "max_unknown_words", message, excess)


def _usual_unknown_share(model: Model) -> float:
    """Good and Turing's estimate: the tokens that it wouldn't know but for their own document."""
    words, rare = model.vocabulary.table, rare_tokens(model.vocabulary.filtered)
    counts, documents = words["count"].to_numpy(), words["documents"].fill_null(0).to_numpy()
    alone = counts[documents == 1].sum()
    return float((rare + alone) / max(1, rare + pc.sum(words["count"]).as_py()))


def _topic_change(
    gains: Gains, before: list[Profile], now: list[Profile], rules: GateSettings
) -> Check:
    """Of the topics that lost too many top words, it names the worst. One theme may take a few."""
    pairs, limit = list(zip(before, now, strict=False)), rules.max_topic_change
    lost = [len(old.top_words_not_in(new)) / max(1, len(old.top)) for old, new in pairs]
    causes = {
        topic: gains.cause(topic, new.top_words_not_in(old))
        for topic, (old, new) in enumerate(pairs)
        if lost[topic] > limit
    }
    is_upheaval = len(causes) > max(_TOPICS_FOR_A_THEME, len(before) / 2)
    status: Status = "failed" if is_upheaval or "junk" in causes.values() else "warning"
    if causes:
        topic = max(causes, key=lambda topic: (causes[topic] == "junk", lost[topic]))
        why = f"{len(causes):,} topics changed so much." if is_upheaval else _CAUSES[causes[topic]]
    else:
        similarities = [new.similarity(old) if old.words else 1 for old, new in pairs]
        topic, why = int(np.argmin(similarities)), ""
        status = "warning" if similarities[topic] < _NOTABLE_SIMILARITY else "passed"
    message = (
        f"{_label(topic, before[topic])} lost {lost[topic]:.0%} of its top words, and is now "
        f"'{_top(now[topic])}'. {why}"
    )
    setting = flag("max_topic_change")
    return Check("topic change", status, max(lost), limit, setting, printable(message.strip()))


def _share_gain(new: Model, old: Model, now: list[Profile], rules: GateSettings) -> Check:
    before, after = old.topics.shares, new.topics.shares[: len(old.topics)]
    topic = int(np.argmax(after - before))
    gain = max(0.0, float(after[topic] - before[topic]))
    message = (
        f"{_label(topic, now[topic])} went from {before[topic]:.1%} to {after[topic]:.1%} of the "
        "model."
    )
    return _judged("share gain", gain, rules, "max_share_gain", message, gain)


def _perplexity(comparison: Comparison, rules: GateSettings) -> Check:
    change, documents = comparison.change, comparison.new.documents
    if change is None:
        message = "No document is new to both models and has two words that both know."
        return Check("perplexity", "warning", None, rules.margin, flag("margin"), message)
    message = (
        f"The model's perplexity, {comparison.new.perplexity:,.1f}, is {abs(change):.1%} "
        f"{'above' if change > 0 else 'below'} the baseline's, {comparison.old.perplexity:,.1f}, "
        f"on {documents:,} document{'s' * (documents != 1)}."
    )
    least = comparison.least_change if change > rules.margin else None
    return _judged("perplexity", change, rules, "margin", message, least)


def _label(topic: int, profile: Profile) -> str:
    return f"Topic {topic} ({profile.name or _top(profile)})"


def _top(profile: Profile) -> str:
    return " ".join(profile.words[:_WORDS_SHOWN])
