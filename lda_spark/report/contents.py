"""All that the page shows, as JSON's types."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lda_spark.analysis.excerpts import excerpt_of
from lda_spark.analysis.significance import q_values
from lda_spark.analysis.texts import ScoredDocument, Texts
from lda_spark.analysis.trends import Trend
from lda_spark.arrays.layout import Array
from lda_spark.model.model import Model
from lda_spark.report.run_facts import (
    MEANINGS,
    curves,
    details,
    headline,
    last_with_spare_topics,
    tile,
)
from lda_spark.report.topic_map import place_topics, similarity_of
from lda_spark.report.words import SEARCHED_WORDS, select_words
from lda_spark.settings.analysis import id_as_text
from lda_spark.version import __version__

_RELATED_TOPICS = 5


def page_contents(
    model: Model,
    title: str | None = None,
    trends: Sequence[Trend] = (),
    texts: Texts | None = None,
) -> dict[str, Any]:
    """`texts` is None if no input was given."""
    words, topic_words = select_words(model)
    parts = zip(
        _descriptions(model),
        _neighbourhoods(model),
        topic_words,
        _documents(model, texts or {}),
        strict=True,
    )
    return {
        "title": title or "Topic model",
        "footer": f"Model {model.model_id} · lda-spark {__version__}",
        "meanings": MEANINGS,
        "facts": headline(model),
        "warnings": list(model.manifest.warnings),
        "notes": list(model.manifest.notes),
        "run": details(model),
        "curves": curves(model),
        "spareUntil": last_with_spare_topics(model),
        "words": words | {"scope": _search_scope(model)},
        "topics": [
            about | place | own | {"documents": typical} for about, place, own, typical in parts
        ],
        "hasExcerpts": texts is not None,
        "trends": [_trend(trend) for trend in trends],
        "changes": _changes(model),
    }


def typical_documents(model: Model) -> list[ScoredDocument]:
    """By topic, and the best first."""
    return [
        ScoredDocument(row["topic"], id_as_text(id_), weight)
        for row in model.tables["topics"].to_pylist()
        for id_, weight in zip(
            row.get("typical_documents", ()), row.get("typical_weights", ()), strict=True
        )
    ]


def _descriptions(model: Model) -> list[dict[str, Any]]:
    return [
        {
            "name": model.names.get(row["topic"]),
            "share": row["share"],
            "coherence": row.get("npmi"),
            "flags": row.get("flags", []),
            "facts": [
                *tile("Share", row["share"], ".2%", "share"),
                *tile("Tokens", row.get("tokens"), ",.0f"),
                *tile("Coherence", row.get("npmi"), ".3f", "coherence"),
                *tile("Exclusivity", row.get("exclusivity"), ".2f", "exclusivity"),
                *tile("Distance from the corpus", row.get("corpus_distance"), ".2f", "distance"),
            ],
        }
        for row in model.tables["topics"].to_pylist()
    ]


def _neighbourhoods(model: Model) -> list[dict[str, Any]]:
    similarity = similarity_of(model)
    circles = np.column_stack(place_topics(similarity, model.topics.shares)).round(4).tolist()
    np.fill_diagonal(similarity, 0)
    return [
        {"x": x, "y": y, "radius": radius, "related": _related(row)}
        for (x, y, radius), row in zip(circles, similarity, strict=True)
    ]


def _related(similarity: Array) -> list[tuple[int, float]]:
    nearest = np.argsort(-similarity, kind="stable")[:_RELATED_TOPICS].tolist()
    return [(topic, round(similarity[topic], 3)) for topic in nearest if similarity[topic] > 0]


def _documents(model: Model, texts: Texts) -> list[list[dict[str, Any]]]:
    by_topic: list[list[dict[str, Any]]] = [[] for _ in range(len(model.topics))]
    for document in typical_documents(model):
        shown: dict[str, Any] = {"id": document.id, "weight": round(document.weight, 4)}
        if document in texts:
            shown["excerpt"] = excerpt_of(model, texts[document], document.topic)
        by_topic[document.topic].append(shown)
    return by_topic


def _search_scope(model: Model) -> str:
    which = (
        f"the {SEARCHED_WORDS:,} most frequent words and the topics' top words"
        if len(model.vocabulary) > SEARCHED_WORDS
        else "the model's vocabulary"
    )
    return f"The search covers {which}. Training leaves out stop words and the rarest words."


def _trend(trend: Trend) -> dict[str, Any]:
    facts = ("column", "cluster", "documents", "left_out", "units", "is_partial")
    shares = ("overall", "shares", "lower", "upper")
    return {
        **{name: getattr(trend, name) for name in facts},
        **{name: getattr(trend, name).round(5).tolist() for name in shares},
        "step": trend.steps.name,
        "labels": trend.steps.labels,
        "positions": trend.steps.positions,
        "peaks": trend.peaks(),
        "q_values": q_values(trend.p_values).round(5).tolist(),
        "directions": trend.directions(),
    }


def _changes(model: Model) -> dict[str, Any] | None:
    table = model.tables.get("topic_changes")
    return None if table is None else {"parent": model.manifest.parent, "rows": table.to_pylist()}
