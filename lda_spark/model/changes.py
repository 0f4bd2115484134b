"""Comparing the topics of two models, whatever their vocabularies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from lda_spark.model.model import Model
from lda_spark.sampling.layout import Array, offsets_of

TOP_WORDS = 10
ALIKE = 0.35
"""The least similarity at which two topics are taken for the same theme."""

_PROFILE_WORDS = 100
_STEPS = 2**20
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

    def roots(self) -> Array:
        """Whole numbers, so that a match never hangs on a CPU's rounding."""
        return np.array(np.rint(np.sqrt(self.weights) * _STEPS), np.int64)

    def similarity(self, other: Self) -> float:
        """The Bhattacharyya coefficient: 1 for equal weights, 0 for no word in common."""
        theirs = dict(zip(other.words, other.weights, strict=True))
        pairs = zip(self.words, self.weights, strict=True)
        return round(
            math.fsum(math.sqrt(weight * theirs.get(word, 0)) for word, weight in pairs), 6
        )


def profiles(model: Model) -> list[Profile]:
    starts, _, counts = model.topics.ranked
    found = []
    for topic, ids in enumerate(model.topics.top_word_ids(_PROFILE_WORDS)):
        top = counts[starts[topic] : starts[topic] + len(ids)]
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
    """[first, second]: `Profile.similarity` for every pair, to six digits."""
    from scipy import sparse  # Slow to import, and `update` does without.

    ids: dict[str, int] = {}
    both = [*first, *second]
    columns = [ids.setdefault(word, len(ids)) for profile in both for word in profile.words]
    offsets = offsets_of(np.array([len(profile.words) for profile in both]))
    values = np.concatenate([profile.roots() for profile in both])
    roots = sparse.csr_array((values, columns, offsets), (len(both), len(ids)))
    products: Array = (roots[: len(first)] @ roots[len(first) :].T).toarray()
    return products / _STEPS**2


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
