from collections import Counter

from pyspark.ml.linalg import SparseVector

TOPICS, WORDS = 4, 100


def vectors_of(spark, documents):
    rows = [(i, SparseVector(WORDS, dict(Counter(words)))) for i, words in enumerate(documents)]
    return spark.createDataFrame(rows, ["id", "features"])
