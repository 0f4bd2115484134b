"""What the page says of the run: its figures, its settings and its convergence."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lda_spark.model.model import Model
from lda_spark.settings.base import flag

_MOST_POINTS = 1_000
_LONGEST_LIST = 10
# By the column of `history`: a title, a hint and d3's format for the axis.
_CURVES = {
    "perplexity": ("Training perplexity", "Should level off.", ",.4~r"),
    "log_likelihood": ("Log-likelihood", "Of words and assignments.", ".4~s"),
    "moved": ("Tokens that changed topic", "Levels off above zero.", ".0%"),
    "beta": ("β", "The prior on topics' words.", ".3~r"),
}


def tile(label: str, value: float | None, form: str, term: str = "") -> list[dict[str, str]]:
    """A figure to show, or none if it is missing. `term` is the one of `TERMS` that explains it."""
    return [] if value is None else [{"label": label, "term": term, "value": format(value, form)}]


def headline(model: Model) -> list[dict[str, str]]:
    manifest = model.manifest
    scores = manifest.scores
    documents, tokens = (
        ("New documents", "Tokens remembered") if manifest.is_update else ("Documents", "Tokens")
    )
    return [
        *tile("Topics", len(model.topics), ",", "topic"),
        *tile(documents, manifest.documents.get("read"), ","),
        *tile(tokens, model.topics.totals.sum(), ",.0f", "token"),
        *tile("Vocabulary", len(model.vocabulary), ",", "vocabulary"),
        *tile("Iterations", len(model.tables.get("history", ())) or None, ",", "iteration"),
        *tile("Mean coherence", scores.get("coherence"), ".3f", "coherence"),
        *tile("Held-out perplexity", scores.get("perplexity"), ",.0f", "perplexity"),
        *tile("Sampling, seconds", manifest.seconds.get("sampling"), ",.1f"),
    ]


def details(model: Model) -> dict[str, list[tuple[str, str]]]:
    manifest, alpha = model.manifest, model.topics.alpha
    priors = {"α, least": alpha.min(), "α, greatest": alpha.max(), "β": model.topics.beta}
    origin = {
        name: getattr(manifest, name) for name in ("created", "parent", "generation", "kernel")
    }
    sections: dict[str, Mapping[str, Any]] = {
        "Model": {"id": model.model_id, **origin, **priors},
        "Documents": manifest.documents,
        "Scores": manifest.scores,
        "Seconds": manifest.seconds,
        "Settings": {flag(name): value for name, value in manifest.settings.items()},
    }
    listed = {
        title: [
            (name.replace("_", " "), _shown(value))
            for name, value in entries.items()
            if value is not None and _shown(value)
        ]
        for title, entries in sections.items()
    }
    return {title: entries for title, entries in listed.items() if entries}


def curves(model: Model) -> list[dict[str, Any]]:
    history = model.tables.get("history")
    found = []
    for column, (title, meaning, form) in _CURVES.items():
        if history is None or column not in history.column_names:
            continue
        values = history[column].to_numpy().astype(np.float64)
        rows = np.flatnonzero(np.isfinite(values))
        if len(rows) > _MOST_POINTS:
            rows = rows[np.linspace(0, len(rows) - 1, _MOST_POINTS, dtype=int)]
        if len(set(values[rows])) > 1:
            points = {"x": history["iteration"].take(rows).to_pylist(), "y": values[rows].tolist()}
            found.append({"title": title, "meaning": meaning, "format": form, **points})
    return found


def has_stages(model: Model) -> bool:
    history = model.tables.get("history")
    return bool(
        history and "sampled" in history.column_names and min(history["sampled"].to_numpy()) < 1
    )


def last_with_spare_topics(model: Model) -> int | None:
    history = model.tables.get("history")
    rows = [] if history is None else history.select(["iteration", "topics"]).to_pylist()
    return max(
        (row["iteration"] for row in rows if row["topics"] > len(model.topics)), default=None
    )


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value[:_LONGEST_LIST])) + " …" * (len(value) > _LONGEST_LIST)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) > 1e3 else f"{value:.4g}"
    return str(value)
