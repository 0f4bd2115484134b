"""An edited model's tables."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.editing.regrouping import Regrouping
from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.diagnostics import describe_topics
from lda_spark.model.flags import BACKGROUND, NARROW, flagged
from lda_spark.model.intervals import with_word_intervals
from lda_spark.model.model import Model
from lda_spark.model.tree import TREE, joins_of, pruned, tree_of, tree_table
from lda_spark.model.weighing import WORD_SUBJECTS, regrouped_subjects
from lda_spark.updating.changes import CHANGES_SCHEMA, ORIGINS_SCHEMA, change_tables, profiles

_OF_WORD_PAIRS = ("npmi", "umass")


def described_without_documents(model: Model, regrouping: Regrouping) -> Model:
    """With `topics` and the tree. What only documents can show is taken from the old model."""
    old, largest = regrouping.old, [group[0] for group in regrouping.sources]
    is_merged = np.array(regrouping.statuses) == "merged"
    nothing_counted = TopWords.of(model.topics).count(Bags.join([]))
    flags = {
        flag: np.array(list(regrouping.inherited(dict.fromkeys(flagged(old.tables, flag)))), int)
        for flag in (BACKGROUND, NARROW)
    }
    topics = describe_topics(model.topics, model.vocabulary.table["word"], nothing_counted, flags)
    earlier = old.tables["topics"].take(largest)
    for name in _OF_WORD_PAIRS:
        scores = earlier[name].take(pa.array(np.arange(len(largest)), mask=is_merged))
        topics = topics.set_column(topics.column_names.index(name), name, scores)
    topics = topics.append_column("typical_documents", earlier["typical_documents"])
    # Any edit changes every document's weights.
    unknown = pa.nulls(len(topics), earlier["typical_weights"].type)
    topics = topics.append_column("typical_weights", unknown)
    if level := old.manifest.settings.get("intervals"):
        alpha, beta = model.topics.alpha.tolist(), model.topics.beta
        topics = with_word_intervals(topics, model.vocabulary.table, alpha, beta, level)
    tree = tree_table(pruned(joins_of(tree_of(old)), largest), topics)
    tables = {**model.tables, "topics": topics, TREE: tree}
    if WORD_SUBJECTS in tables:
        tables[WORD_SUBJECTS] = regrouped_subjects(tables[WORD_SUBJECTS], regrouping.sources)
    return replace(model, tables=tables)


def with_changes(model: Model, regrouping: Regrouping) -> Model:
    """`topic_changes` has a row for each new topic and each of its old ones, then those dropped."""
    old, sources, statuses = regrouping.old, regrouping.sources, regrouping.statuses
    tables = change_tables(old, model, {topic: group[0] for topic, group in enumerate(sources)})
    changes, origins = (tables[name].to_pylist() for name in ("topic_changes", "topic_origins"))
    before, merged_away = profiles(old), {k for group in sources for k in group[1:]}
    rows = []
    for topic, now in enumerate(profiles(model)):
        if statuses[topic] not in ("merged", "split"):
            rows.append(changes[topic])
            continue
        # It is a topic in its own right, and drifts from here.
        origins[topic] = {"topic": topic, **vars(now)}
        anew = {"status": statuses[topic], "drifted": False, "origin_similarity": 1.0}
        anew |= {"origin_words": now.top, "origin_words_lost": []}
        for source in sources[topic]:
            own = {
                "parent_topic": source,
                "similarity": now.similarity(before[source]),
                "share_change": model.topics.shares[topic] - old.topics.shares[source],
                "words_gained": now.top_words_not_in(before[source]),
                "words_lost": before[source].top_words_not_in(now),
            }
            rows.append(changes[topic] | anew | own)
    rows += [row for row in changes[len(sources) :] if row["parent_topic"] not in merged_away]
    tables["topic_changes"] = pa.Table.from_pylist(rows, CHANGES_SCHEMA)
    tables["topic_origins"] = pa.Table.from_pylist(origins, ORIGINS_SCHEMA)
    return replace(model, tables={**model.tables, **tables})
