"""Listing the documents of a topic, those like another, or those for a query."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from lda_spark.analysis.ranking import Match, find_document, nearest
from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError, some_of
from lda_spark.protocols.engine import Rows
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.outline import Outline
from lda_spark.runs.scores import NO_SCORES, fresh_scores, saved_scores
from lda_spark.settings.analysis import DocumentsSettings, id_as_text
from lda_spark.settings.groups import DOCUMENTS
from lda_spark.settings.keywords import takes
lazy from lda_spark.analysis.excerpts import excerpts_of
lazy from lda_spark.analysis.texts import ScoredDocument, find_texts
lazy from lda_spark.model.model import Model
lazy from lda_spark.workflows.explain import explain

_WORDS_NAMED = 5

log = logging.getLogger(__name__)


@takes(*DOCUMENTS)
def documents(model: ModelOrPath, documents: Any = None, **settings: Any) -> list[dict[str, Any]]:
    """The best documents for one of `topic`, `like` and `query`, as the command's lines.

    They are from `scores`, or the model's doc_topics, or else the given documents. With those, each
    has an excerpt.
    """
    wanted = DocumentsSettings.pick(settings)
    with Job(settings, documents) as job, ExitStack() as stack:
        outline = Outline.of(job, model)
        if wanted.topic is not None and wanted.topic >= outline.topics:
            raise UserError(f"--topic: the model's topics are 0 to {outline.topics - 1}.")
        scores = saved_scores(job, outline.model_id, outline.folder)
        if scores is None and documents is None:
            raise UserError(NO_SCORES)
        scores = scores or stack.enter_context(fresh_scores(job, outline.model))
        target, own = _target(wanted, outline, scores)
        matches = nearest(scores, target, wanted.top, but=own)
        lines = [_line(match, wanted.topic) for match in matches]
        if documents is not None:
            for line, shown in zip(
                lines, _excerpts(job, outline.model, matches, target), strict=True
            ):
                line["excerpt"] = shown
        return lines


def _target(
    wanted: DocumentsSettings, outline: Outline, scores: Rows
) -> tuple[Array, Match | None]:
    """The weights to look for, and the document that they are from."""
    if wanted.like is not None:
        own = find_document(scores, wanted.like, outline.topics)
        return own.weight_row, own
    if wanted.query is not None:
        return _query_counts(outline.model, wanted.query), None
    return (np.arange(outline.topics) == wanted.topic).astype(float), None


def _query_counts(model: Model, query: str) -> Array:
    """Its tokens by topic. A short text's weights would be mostly the prior's."""
    counts, words = np.zeros(len(model.topics)), explain(model, text=query)
    for entry in (entry for word in words for entry in word["topics"]):
        counts[entry["topic"]] += entry["probability"]
    lost = dict.fromkeys(f"{word['word']!r} ({word['reason']})" for word in words if word["reason"])
    named = some_of(list(lost), _WORDS_NAMED)
    if not counts.any():
        raise UserError(f"--query has no word that the model knows: {named or 'it is empty'}.")
    if lost:
        log.info("Left out of the query: %s.", named)
    return counts


def _line(match: Match, topic: int | None) -> dict[str, Any]:
    return {
        "id": match.id,
        "score": round(match.score, 6),
        **({} if topic is None else {"weight": round(float(match.weight_row[topic]), 6)}),
        "top_topic": match.top_topic,
        "tokens": match.tokens,
        "copies": match.copies,
    }


def _excerpts(job: Job, model: Model, matches: Sequence[Match], target: Array) -> list[str | None]:
    """Each about the topic that makes it a match."""
    wanted = []
    for match in matches:
        topic = int(
            (match.weight_row * target).argmax()
            if match.weight_row @ target
            else match.weight_row.argmax()
        )
        wanted.append(ScoredDocument(topic, id_as_text(match.id), float(match.weight_row[topic])))
    job.use_columns_of(model)
    texts = find_texts(job.documents(), model, wanted)
    if missing := len(set(wanted)) - len(texts):
        log.warning(
            "%d of the documents aren't in the input, or have other text there. To search the "
            "input itself, score it with `infer` and pass that as --scores.",
            missing,
        )
    excerpts = excerpts_of(model, texts)
    return ["".join(excerpts[each]) if each in texts else None for each in wanted]
