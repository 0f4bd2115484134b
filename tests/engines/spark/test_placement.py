import numpy as np

from lda_spark.engines.embedded.batches import ThreadBatches
from lda_spark.engines.spark.placement import Placement
from tests.corpora import bags_of, drawn_documents


def test_shards_are_balanced_by_tokens():
    documents = drawn_documents() + drawn_documents(documents=100, length=300)
    parts = [bags_of(documents[first::3]) for first in range(3)]
    placement, tokens = Placement.balanced(ThreadBatches.of(lambda: parts), 3), np.zeros(3)
    for shard, part in placement.scatter(3, parts):
        tokens[shard] += len(part.words)
    assert sum(tokens) == sum(map(len, documents))
    assert max(tokens) < 1.1 * min(tokens)
