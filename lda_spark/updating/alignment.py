"""Giving a retrained model's topics the ids and names of their best matches in an earlier one."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import owners_of
from lda_spark.model.model import Model
from lda_spark.model.rare_words import PLACEHOLDER
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.counts import Counts
from lda_spark.updating.changes import ALIKE, change_tables, profiles, similarities


def aligned(model: Model, earlier: Model) -> Model:
    """With its `topic_changes`. A name from seed words goes before the match's."""
    matches, topics = _matches(model, earlier), len(model.topics)
    # Ids stay below the number of topics. Where that shrinks, the higher ones take free ids.
    kept = {topic: match for topic, match in matches.items() if match < topics}
    free = iter(sorted(set(range(topics)).difference(kept.values())))
    ids = [kept[topic] if topic in kept else next(free) for topic in range(topics)]
    sources = {ids[topic]: match for topic, match in matches.items()}

    offsets, owners, values = model.topics.word_topic
    words = len(model.vocabulary)
    counts = Counts.of_cells(owners_of(offsets), np.array(ids)[owners], values, words)
    names = {topic: earlier.names[old] for topic, old in sources.items() if old in earlier.names}
    seeds = {ids[topic]: own for topic, own in model.manifest.seeds.items()}
    model = replace(
        model,
        topics=Topics(counts, model.topics.alpha[np.argsort(ids)], model.topics.beta),
        manifest=replace(model.manifest, seeds=seeds),
        names=names | {ids[topic]: name for topic, name in model.names.items()},
    )
    changes = change_tables(earlier, model, sources)
    tables = {name: _in_words_of(model.vocabulary, table) for name, table in changes.items()}
    return replace(model, tables={**model.tables, **tables})


def _in_words_of(vocabulary: Vocabulary, table: pa.Table) -> pa.Table:
    """A word of the earlier model may be rare now, or come from documents that were erased."""
    parts = vocabulary.table, vocabulary.without_rare_words().filtered
    spelled = pa.concat_tables(part.select(["word"]) for part in parts)["word"]
    for place, field in enumerate(table.schema):
        if field.type == pa.list_(pa.string()):
            lists = table[place].combine_chunks()
            words = pc.if_else(pc.is_in(lists.values, spelled), lists.values, PLACEHOLDER)
            masked = pa.ListArray.from_arrays(lists.offsets, words, mask=lists.is_null())
            table = table.set_column(place, field, masked)
    return table


def _matches(model: Model, earlier: Model) -> dict[int, int]:
    """One to one, by name and then by the greatest sum of similarities. Some may have none."""
    from scipy.optimize import linear_sum_assignment  # Slow to import, and seldom needed.

    scores = similarities(profiles(model), profiles(earlier))
    scores[scores < ALIKE] = 0
    earlier_ids = {name: topic for topic, name in earlier.names.items()}
    for topic, name in model.names.items():
        if name in earlier_ids:
            scores[topic, earlier_ids[name]] += 2
    pairs = zip(*linear_sum_assignment(-scores), strict=True)
    return {int(topic): int(match) for topic, match in pairs if scores[topic, match]}
