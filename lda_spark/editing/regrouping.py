"""Which old topics make up each new one, and the counts, weights and names that follow."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lda_spark.arrays.layout import Array, owners_of
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.model.topics import Topics
from lda_spark.model.tree import joins_of, tree_of
from lda_spark.model.ward import labels_after
from lda_spark.model.weighing import summed_cells
from lda_spark.settings.editing import EditSettings
from lda_spark.settings.training import MAX_TOPICS


@dataclass(frozen=True)
class Regrouping:
    old: Model
    sources: list[list[int]]
    """For each new topic its old ones, the largest first. A topic that is split comes up twice."""

    @staticmethod
    def of(old: Model, settings: EditSettings) -> Regrouping:
        """A group has its lowest id. Ids past the new number of topics take those that are free."""
        groups = _groups(old, settings)
        count = len(groups) + len(settings.split)
        if not 0 < count <= MAX_TOPICS:
            raise UserError(f"That would leave {count:,} topics. A model has 1 to {MAX_TOPICS:,}.")
        placed = {min(group): group for group in groups if min(group) < count}
        waiting = [group for group in groups if min(group) >= count]
        rest = iter([*waiting, *([topic] for topic in sorted(settings.split))])
        groups = [placed.get(topic) or next(rest) for topic in range(count)]
        return Regrouping(old, [sorted(g, key=lambda k: -old.topics.totals[k]) for g in groups])

    @cached_property
    def statuses(self) -> list[str]:
        uses = Counter(topic for group in self.sources for topic in group)
        untouched = [
            "kept" if own[0] == topic else "moved" for topic, own in enumerate(self.sources)
        ]
        return [
            "merged" if others else "split" if uses[first] > 1 else status
            for (first, *others), status in zip(self.sources, untouched, strict=True)
        ]

    def inherited[Value](self, by_topic: Mapping[int, Value]) -> dict[int, Value]:
        """Such as names. They pass to a merged topic only from one that is most of it."""
        totals = self.old.topics.totals
        return {
            topic: by_topic[first]
            for topic, (first, *others) in enumerate(self.sources)
            if first in by_topic
            and self.statuses[topic] != "split"
            and (not others or totals[first] > sum(totals[others].tolist()))
        }

    def model(self, halves: Mapping[int, Array] | None = None) -> Model:
        """`halves` has, for each topic that is split, each word's share in the first half."""
        old, topics = self.old, self._topics(halves or {})
        manifest = replace(old.manifest, seeds=self.inherited(old.manifest.seeds))
        return Model(topics, old.vocabulary, old.tables, manifest, self.inherited(old.names))

    def _topics(self, halves: Mapping[int, Array]) -> Topics:
        old, count = self.old.topics, len(self.sources)
        offsets, owners, counts = old.word_topic
        words, first_ids = owners_of(offsets), np.full(len(old), -1, np.int16)
        for topic, group in reversed(list(enumerate(self.sources))):
            first_ids[group] = topic
        is_left = first_ids >= 0
        alpha = np.bincount(first_ids[is_left], old.alpha[is_left], count)
        rows, topics, values = [words], [first_ids[owners]], [counts.copy()]
        for topic, (source, *_) in enumerate(self.sources):
            if first_ids[source] != topic:
                own = np.flatnonzero(owners == source)
                rows.append(words[own])
                topics.append(np.full(len(own), topic))
                values.append(values[0][own] * (1 - halves[source][words[own]]))
                values[0][own] -= values[-1]
                alpha[[first_ids[source], topic]] = old.alpha[source] / 2
        if (old.alpha == old.alpha[0]).all():  # It was a setting, and not each topic's own weight.
            alpha[:] = old.alpha[0]
        words, owners, counts = map(np.concatenate, (rows, topics, values))
        is_kept = (owners >= 0) & (counts > 0)
        if not is_kept.any():
            raise UserError("--drop would leave only topics without a word. Keep another.")
        if not is_kept.all():
            words, owners, counts = words[is_kept], owners[is_kept], counts[is_kept]
        return Topics(summed_cells(words, owners, counts, old.word_topic.words), alpha, old.beta)


def _groups(old: Model, settings: EditSettings) -> list[list[int]]:
    count = len(old.topics)
    if settings.cut is not None:
        if settings.cut > count:
            raise UserError(
                f"--cut: the model has only {count:,} topics. To add some, use --split."
            )
        labels = labels_after(iter(joins_of(tree_of(old))[: count - settings.cut]), count)
        return [np.flatnonzero(labels == label).tolist() for label in range(settings.cut)]
    merged = [topic for group in settings.merge for topic in group]
    for flag, named in {"merge": merged, "drop": settings.drop, "split": settings.split}.items():
        if unknown := [topic for topic in named if topic not in range(count)]:
            raise UserError(
                f"--{flag}: the model has no topic {unknown[0]}. Its ids are 0 to {count - 1}."
            )
    alone = set(range(count)).difference(merged, settings.drop)
    return sorted([*map(sorted, settings.merge), *([topic] for topic in alone)])
