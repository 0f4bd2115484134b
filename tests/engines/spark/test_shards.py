import numpy as np
import pytest

from lda_spark.engines.spark.placement import Placement
from lda_spark.engines.spark.shards import SparkShards
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, drawn_documents, size_of

WORDS = 200
DOCUMENTS = drawn_documents(words=WORDS)


def batches(spark, documents):
    return spark.sparkContext.parallelize([bags_of(documents[i::3]) for i in range(3)], 2)


@pytest.mark.parametrize(
    ("documents", "partitions", "sampler"),
    [(DOCUMENTS, 2, "sparse"), (DOCUMENTS[:3] * 2, 9, "dense")],
    ids=["summed on the driver", "summed by slice, with more partitions than documents"],
)
def test_spark_jobs_give_the_bits_of_threads(spark, documents, partitions, sampler):
    bags = bags_of(documents)
    settings = ModelSettings(topics=4), SamplerSettings(sampler=sampler, iterations=5)
    plan = make_plan(*settings, size_of(bags, WORDS))
    with ThreadShards(bags, WORDS, 1) as shards:
        expected = fit(shards, plan)
    with SparkShards(spark, batches(spark, documents), np.full(WORDS, 4), partitions) as shards:
        fitted = fit(shards, plan)
    assert all(
        map(np.array_equal, fitted.topics.word_topic, expected.topics.word_topic, strict=True)
    )
    assert fitted.history.drop_columns("seconds") == expected.history.drop_columns("seconds")


def test_shards_are_balanced_by_tokens(spark):
    documents = DOCUMENTS + drawn_documents(documents=100, words=WORDS, length=300)
    bags = batches(spark, documents)
    shards = Placement.balanced(bags, 3).gather(bags).glom().collect()
    tokens = [sum(len(part.words) for part in shard) for shard in shards]
    assert sum(tokens) == sum(map(len, documents))
    assert max(tokens) < 1.1 * min(tokens)
