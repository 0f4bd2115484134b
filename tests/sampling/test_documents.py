from collections import Counter

import numpy as np

from lda_spark.sampling.blocks import make_block
from lda_spark.sampling.documents import doc_topic_cells
from tests.corpora import bags_of, drawn_documents


def test_cells_are_each_documents_counts_of_its_topics():
    block = make_block(bags_of([[], *drawn_documents(), [], [7] * 70_000]), 200)
    assignments = np.random.default_rng(0).choice([0, 3, 29_999], len(block.documents))
    counted = Counter(zip(block.documents.tolist(), assignments.tolist(), strict=True))
    expected = sorted(count << 16 | topic for (_, topic), count in counted.items())
    assert sorted(doc_topic_cells(block, assignments.astype(np.uint16))) == expected
