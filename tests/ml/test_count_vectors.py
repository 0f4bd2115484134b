import numpy as np
import pyarrow as pa
import pytest

from lda_spark.arrays.bags import Bags
from lda_spark.errors import TaskError
from lda_spark.ml import count_vectors
from lda_spark.ml.count_vectors import NO_SIZE, VECTOR, bags_of_vectors


def parts_of(*rows):
    records = [dict(zip(VECTOR.names, row, strict=True)) for row in rows]
    return list(bags_of_vectors(pa.RecordBatch.from_pylist(records, VECTOR), 5))


def test_counts_become_tokens_in_bounded_parts(monkeypatch):
    monkeypatch.setattr(count_vectors, "_TOKENS_PER_BATCH", 3)
    parts = parts_of(
        (5, [1, 4], [3, 1]), (NO_SIZE, None, None), (5, [], []), (5, [0, 1, 4], [0, 3, 1])
    )
    bags = Bags.join(parts)
    assert len(parts) == 2
    assert bags.lengths.tolist() == [4, 0, 0, 4]
    assert bags.words.tolist() == [1, 1, 1, 4] * 2
    assert bags.keys[0] == bags.keys[3] != bags.keys[1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((5, [1], [-1]), "holds -1.0"),
        ((5, [1], [np.nan]), "holds nan"),
        ((5, [1], [None]), "holds nan"),
        ((5, [1], [np.inf]), "holds inf"),
        ((5, [1], [2.5]), "TF-IDF"),
        ((5, [1], [1e300]), "the limit"),
        ((5, [1, 2], [1e7, 1e7]), "the limit"),
        ((5, [5], [1]), "indices"),
        ((5, [-1], [1]), "indices"),
        ((6, [1], [1]), "6 entries where 5"),
    ],
)
def test_what_is_no_count_is_refused(row, message):
    with pytest.raises(TaskError, match=message):
        parts_of((5, [0], [1]), row)
