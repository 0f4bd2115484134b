"""Each topic's most typical documents: of those that it leads, the ones where it weighs most."""

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import offsets_of

TYPICAL_DOCUMENTS = 5


def most_typical(candidates: pa.Table) -> pa.Table:
    """The best rows of `topic`, `weight`, `tokens` and `id`, by topic and then best first.

    Rows with equal numbers count as copies of one document, and one id stands for them. So the
    result depends neither on the candidates' order nor on how often each is offered.
    """
    topic, weight, tokens = (candidates[name].to_numpy() for name in ("topic", "weight", "tokens"))
    order = np.lexsort((-tokens, -weight, topic))
    is_new = np.diff(np.column_stack([topic, weight, tokens])[order], axis=0, prepend=-1) != 0
    distinct = np.cumsum(is_new.any(axis=1))
    is_best = distinct - np.maximum.accumulate(distinct * is_new[:, 0]) < TYPICAL_DOCUMENTS
    rows, distinct = order[is_best], distinct[is_best]
    # Ids may be of any type, and not every type has an order.
    labels = np.array(list(map(str, candidates["id"].take(rows).to_pylist())), object)
    by_label = np.argsort(labels)
    _, firsts = np.unique(distinct[by_label], return_index=True)
    return candidates.take(rows[by_label[firsts]])


def with_typical_documents(topics: pa.Table, typical: pa.Table) -> pa.Table:
    """The `topics` table with the result of `most_typical`."""
    lengths = np.bincount(typical["topic"].to_numpy(), minlength=len(topics))
    offsets = pa.array(offsets_of(lengths), pa.int32())
    for name, column in (("typical_documents", "id"), ("typical_weights", "weight")):
        lists = pa.ListArray.from_arrays(offsets, typical[column].combine_chunks())
        topics = topics.append_column(name, lists)
    return topics
