"""All that the page shows, as JSON's types."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lda_spark.analysis.excerpts import excerpts_of
from lda_spark.analysis.texts import ScoredDocument, Texts
from lda_spark.analysis.trends import Trend
from lda_spark.arrays.layout import Array
from lda_spark.model.explanation import UNKNOWN
from lda_spark.model.model import Model
from lda_spark.model.tree import tree_of
from lda_spark.report.left_out import left_out_words
from lda_spark.report.run_facts import (
    curves,
    details,
    has_stages,
    headline,
    last_with_spare_topics,
    tile,
)
from lda_spark.report.terms import AFTER_UPDATE, TERMS
from lda_spark.report.topic_map import neighbours_of, place_topics
from lda_spark.report.words import SEARCHED_WORDS, select_words
from lda_spark.settings.analysis import id_as_text
from lda_spark.text.forms import first_forms
from lda_spark.version import __version__

_RELATED_TOPICS = 5
_LABEL_WORDS, _BRANCH_WORDS = 10, 6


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
        "terms": TERMS | (AFTER_UPDATE if model.manifest.is_update else {}),
        "facts": headline(model),
        "warnings": list(model.manifest.warnings),
        "notes": list(model.manifest.notes),
        "run": details(model),
        "curves": curves(model),
        "spareUntil": last_with_spare_topics(model),
        "hasStages": has_stages(model),
        "words": words | _search_facts(model),
        "tree": _tree(model),
        "topics": [
            about | place | own | {"documents": typical} for about, place, own, typical in parts
        ],
        "hasExcerpts": texts is not None,
        "trends": [_trend(trend) for trend in trends],
        "changes": _changes(model),
    }


def typical_documents(model: Model) -> list[ScoredDocument]:
    """By topic, and the best first. An edit that hasn't settled has none with a weight."""
    return [
        ScoredDocument(row["topic"], id_as_text(id_), weight)
        for row in model.tables["topics"].to_pylist()
        if row.get("typical_weights")
        for id_, weight in zip(row["typical_documents"], row["typical_weights"], strict=True)
    ]


def _shown_words(model: Model, words: list[str], count: int) -> list[str]:
    return [words[place] for place in first_forms(words, model.vocabulary.recipe.languages, count)]


def _descriptions(model: Model) -> list[dict[str, Any]]:
    share = "Share, with earlier updates" if model.manifest.is_update else "Share"
    return [
        {
            "name": model.names.get(row["topic"]),
            "top": _shown_words(model, row["top_words"], _LABEL_WORDS),
            "share": row["share"],
            "coherence": row.get("npmi"),
            "flags": row.get("flags", []),
            "facts": [
                *tile(share, row["share"], ".2%", "share"),
                *tile("Tokens", row.get("tokens"), ",.0f", "token"),
                *tile("Coherence", row.get("npmi"), ".3f", "coherence"),
                *tile("Exclusivity", row.get("exclusivity"), ".2f", "exclusivity"),
                *tile("Distance from the corpus", row.get("corpus_distance"), ".2f", "distance"),
            ],
        }
        for row in model.tables["topics"].to_pylist()
    ]


def _neighbourhoods(model: Model) -> list[dict[str, Any]]:
    neighbours = neighbours_of(model)
    circles = np.column_stack(place_topics(neighbours, model.topics.shares)).round(4).tolist()
    return [
        {"x": x, "y": y, "radius": radius, "related": _related(topics, similarities)}
        for (x, y, radius), topics, similarities in zip(circles, *neighbours, strict=True)
    ]


def _related(topics: Array, similarities: Array) -> list[tuple[int, float]]:
    pairs = zip(topics.tolist(), similarities.tolist(), strict=True)
    return [(topic, round(alike, 3)) for topic, alike in pairs if alike > 0][:_RELATED_TOPICS]


def _tree(model: Model) -> dict[str, Any]:
    """Every node's parent, and the words of those that aren't topics."""
    tree = tree_of(model)
    words = tree["top_words"][len(model.topics) :].to_pylist()
    return {
        "parents": tree["parent"].to_pylist(),
        "words": [_shown_words(model, each, _BRANCH_WORDS) for each in words],
    }


def _documents(model: Model, texts: Texts) -> list[list[dict[str, Any]]]:
    by_topic: list[list[dict[str, Any]]] = [[] for _ in range(len(model.topics))]
    excerpts = excerpts_of(model, texts)
    for document in typical_documents(model):
        shown: dict[str, Any] = {"id": document.id, "weight": round(document.weight, 4)}
        if document in texts:
            shown["excerpt"] = excerpts[document]
        by_topic[document.topic].append(shown)
    return [
        weighed or [{"id": id_as_text(id_)} for id_ in row.get("typical_documents", ())]
        for weighed, row in zip(by_topic, model.tables["topics"].to_pylist(), strict=True)
    ]


def _search_facts(model: Model) -> dict[str, Any]:
    unknown = (
        f"not among the {SEARCHED_WORDS:,} most frequent words, which this page knows"
        if len(model.vocabulary) > SEARCHED_WORDS
        else UNKNOWN
    )
    is_text = not model.vocabulary.recipe.ready_made_tokens
    return {"leftOut": left_out_words(model.vocabulary), "unknown": unknown, "isText": is_text}


def _trend(trend: Trend) -> dict[str, Any]:
    facts = ("column", "cluster", "covers", "documents", "left_out", "units", "is_partial")
    shares = ("overall", "shares", "lower", "upper")
    return {
        **{name: getattr(trend, name) for name in facts},
        **{name: getattr(trend, name).round(5).tolist() for name in shares},
        "step": trend.steps.name,
        "labels": trend.steps.labels,
        "positions": trend.steps.positions,
        "peaks": trend.peaks(),
        "differs": trend.differs().tolist(),
        "directions": trend.directions(),
    }


def _changes(model: Model) -> dict[str, Any] | None:
    table = model.tables.get("topic_changes")
    return None if table is None else {"parent": model.manifest.parent, "rows": table.to_pylist()}
