"""Comparing the topics of two models, whatever their vocabularies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.model.model import Model
from lda_spark.model.similarity import SIMILARITY_WORDS, TopWordCounts, similarity_rows

TOP_WORDS = 10
ALIKE = 0.35
"""The least similarity at which two topics are taken for the same theme."""

_WORDS = pa.list_(pa.string())

ORIGINS_SCHEMA = pa.schema(
    {"topic": pa.int32(), "name": pa.string(), "words": _WORDS, "weights": pa.list_(pa.float64())}
)
CHANGES_SCHEMA = pa.schema(
    {
        "topic": pa.int32(),
        "name": pa.string(),
        "status": pa.string(),
        "drifted": pa.bool_(),
        "parent_topic": pa.int32(),
        "similarity": pa.float64(),
        "origin_similarity": pa.float64(),
        "share": pa.float64(),
        "share_change": pa.float64(),
        "words_gained": _WORDS,
        "words_lost": _WORDS,
        "origin_words": _WORDS,
        "origin_words_lost": _WORDS,
    }
)


@dataclass(frozen=True)
class Profile:
    """A topic's name and its top words, whose weights sum to 1."""

    name: str | None
    words: list[str]
    weights: list[float]

    @property
    def top(self) -> list[str]:
        return self.words[:TOP_WORDS]

    def top_words_not_in(self, other: Self) -> list[str]:
        return [word for word in self.top if word not in other.top]

    def similarity(self, other: Self) -> float:
        return round(similarities([self], [other]).item(), 6)  # type: ignore[no-any-return]


def profiles(model: Model) -> list[Profile]:
    found = []
    for topic, (ids, top) in enumerate(model.topics.tops(SIMILARITY_WORDS)):
        words = [model.vocabulary.words[i] for i in ids]
        found.append(Profile(model.names.get(topic), words, (top / math.fsum(top)).tolist()))
    return found


def origins(model: Model) -> list[Profile]:
    """Each topic as it was when it was first trained, or last given a new name."""
    found = profiles(model)
    for row in model.tables.get("topic_origins", ORIGINS_SCHEMA.empty_table()).to_pylist():
        topic = row.pop("topic")
        if found[topic].name in (None, row["name"]):
            found[topic] = Profile(**row)
    return found


def similarities(first: Sequence[Profile], second: Sequence[Profile]) -> Array:
    """[first, second]."""
    ids: dict[str, int] = {}

    def numbered(profile: Profile) -> TopWordCounts:
        words = [ids.setdefault(word, len(ids)) for word in profile.words]
        return np.array(words, np.int64), np.array(profile.weights)

    return np.array(list(similarity_rows(list(map(numbered, first)), list(map(numbered, second)))))


def change_tables(parent: Model, model: Model, sources: Mapping[int, int]) -> dict[str, pa.Table]:
    """`topic_changes` and `topic_origins`. `sources` has the parent's id for each topic kept."""
    before, first_selves = profiles(parent), origins(parent)
    shares, old_shares = model.topics.shares, parent.topics.shares
    changes: list[dict[str, Any]] = []
    kept_origins = []
    for topic, now in enumerate(profiles(model)):
        row = {"topic": topic, "name": now.name, "share": shares[topic]}
        source, origin = sources.get(topic), now
        if source is None:
            row |= {"status": "new", "drifted": False, "words_gained": now.top, "words_lost": []}
            row |= {"share_change": shares[topic]}
        else:
            if now.name in (None, before[source].name):
                origin = first_selves[source]
            row |= _compare(now, before[source], origin)
            status = "drifted" if row["drifted"] else "kept" if source == topic else "moved"
            row |= {"status": status, "parent_topic": source}
            row |= {"share_change": shares[topic] - old_shares[source]}
        changes.append(row)
        kept_origins.append({"topic": topic, **vars(origin)})
    for source in sorted(set(range(len(before))).difference(sources.values())):
        changes.append(
            {"name": before[source].name, "status": "gone", "drifted": False}
            | {"parent_topic": source, "share": 0, "share_change": -old_shares[source]}
            | {"words_gained": [], "words_lost": before[source].top}
        )
    return {
        "topic_changes": pa.Table.from_pylist(changes, CHANGES_SCHEMA),
        "topic_origins": pa.Table.from_pylist(kept_origins, ORIGINS_SCHEMA),
    }


def _compare(now: Profile, before: Profile, origin: Profile) -> dict[str, Any]:
    lost, similarity = origin.top_words_not_in(now), now.similarity(origin)
    return {
        "drifted": now.words != origin.words
        and (2 * len(lost) > len(origin.top) or similarity < ALIKE),
        "similarity": now.similarity(before),
        "origin_similarity": similarity,
        "words_gained": now.top_words_not_in(before),
        "words_lost": before.top_words_not_in(now),
        "origin_words": origin.top,
        "origin_words_lost": lost,
    }
