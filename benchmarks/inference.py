"""Scoring IMDB at K = 100 beside MLlib, which is given the very same topics and vocabulary.

`python -m benchmarks.inference CORPORA WORK [STEP...]`. The steps are prepare, latency and batch.
"""

import sys
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.clustering import LocalLDAModel
from pyspark.ml.common import _py2java
from pyspark.ml.feature import CountVectorizerModel, RegexTokenizer
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from scipy import sparse

import lda_spark
from benchmarks.mllib import stock_spark, vectors_frame
from benchmarks.peers import CORES
from benchmarks.stopwatch import Stopwatch
from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import owners_of
from lda_spark.ml import LDAModel
from lda_spark.model.perplexity import halves

MODEL = "imdb-model"
TEXT_WORDS = 200
HELD_OUT_SHARE = 50


def is_held_out() -> Column:
    return F.crc32("text") % HELD_OUT_SHARE == 0


def prepare(corpus: Path, work: Path) -> None:
    with stock_spark(CORES) as (spark, _):
        documents = spark.read.parquet(str(corpus)).where(~is_held_out())
        settings = {"topics": 100, "iterations": 60, "doc_topics": False, "overwrite": True}
        lda_spark.train(documents, output=work / MODEL, **settings)


def latency(corpus: Path, work: Path) -> None:
    """Each text is scored once, so no cache has seen it."""
    model = lda_spark.load_model(work / MODEL)
    reviews = next(pq.ParquetFile(corpus).iter_batches(4000, columns=["text"]))["text"].to_pylist()
    long_enough = (words for words in map(str.split, reviews) if len(words) >= TEXT_WORDS)
    first, *texts = [" ".join(words[:TEXT_WORDS]) for words in long_enough][:1001]
    with Stopwatch() as warming:
        model.score([first])
    seconds = [timeit.timeit(lambda text=text: model.score([text]), number=1) for text in texts]
    median, slow = np.percentile(seconds, [50, 99]) * 1000
    print(f"One text: median {median:.2f} ms, 99th percentile {slow:.2f} ms of {len(texts)}")
    print(f"The first call: {warming.seconds:.2f} s")


def batch(corpus: Path, work: Path) -> None:
    """The held-out documents go first, so that nothing timed meets a cold JVM or worker."""
    model = lda_spark.load_model(work / MODEL)
    with stock_spark(CORES) as (spark, folder):
        documents = spark.read.parquet(str(corpus))
        texts = documents.where(is_held_out()).select("id", "text").collect()
        lda_spark.infer(model, spark.createDataFrame(texts), output=f"{folder}/warming")
        bags = model.vocabulary.bags(pa.array([row.text for row in texts]))
        seen, scored = halves(Bags.keyed_by_ids(bags.offsets, bags.words))
        seen_vectors = vectors_frame(spark, counts_of(seen, model), f"{folder}/seen")
        ours = LDAModel(model)
        stages = {"lda_spark.ml": ours, "MLlib": mllib_copy(ours, spark)}
        for name, stage in stages.items():
            found = perplexity(stage.transform(seen_vectors), scored, model)
            print(f"{name}, perplexity on {len(texts)} held-out documents: {found:.0f}")

        with timed("infer, text to Parquet"):
            lda_spark.infer(model, documents, output=f"{folder}/infer")
        tokenizer = RegexTokenizer(inputCol="text", outputCol="words", pattern="[^a-z']+")
        counter = CountVectorizerModel.from_vocabulary(model.vocabulary.words, "words", "features")
        with timed("MLlib, text to cached vectors"):
            vectors = counter.transform(tokenizer.transform(documents)).select("id", "features")
            vectors.cache().count()
        for name, stage in stages.items():
            with timed(f"{name}, vectors to Parquet"):
                stage.transform(vectors).drop("features").write.parquet(f"{folder}/{name}")


@contextmanager
def timed(name: str) -> Iterator[None]:
    with Stopwatch() as clock:
        yield
    print(f"{name}: {clock.seconds:.1f} s", flush=True)


def mllib_copy(ours: LDAModel, spark: SparkSession) -> LocalLDAModel:
    """By the JVM's constructors, since MLlib has no public way to take given topics."""
    package, context = spark._jvm.org.apache.spark, spark.sparkContext
    inner = package.mllib.clustering.LocalLDAModel(
        package.mllib.linalg.Matrices.fromML(_py2java(context, ours.topicsMatrix())),
        package.mllib.linalg.Vectors.fromML(_py2java(context, ours.estimatedDocConcentration())),
        ours.estimatedTopicConcentration(),
        100.0,  # its default gammaShape
    )
    outer = package.ml.clustering.LocalLDAModel(
        "copy", ours.vocabSize(), inner, spark._jsparkSession
    )
    return LocalLDAModel(outer)


def counts_of(bags: Bags, model: lda_spark.Model) -> sparse.csr_array:
    cells, shape = (owners_of(bags.offsets), bags.words), (len(bags), len(model.vocabulary))
    return sparse.csr_array((np.ones(len(bags.words)), cells), shape)


def perplexity(transformed: DataFrame, scored: Bags, model: lda_spark.Model) -> float:
    theta = np.array([row.topicDistribution.toArray() for row in transformed.collect()])
    products = theta[owners_of(scored.offsets)] * model.topics.phi_rows(scored.words)
    return float(np.exp(-np.log(products.sum(axis=1)).mean()))


if __name__ == "__main__":
    corpora, work, *names = sys.argv[1:]
    for step in (prepare, latency, batch):
        if step.__name__ in names or not names:
            step(Path(corpora, "imdb.parquet"), Path(work))
