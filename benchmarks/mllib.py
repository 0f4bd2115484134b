"""MLlib's two optimizers as peers. Neither can be continued, so each stop is a run of its own."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.clustering import LDA
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType
from scipy import sparse

from benchmarks.peers import ALPHA, BETA, Progress, Trial
from benchmarks.quality import Topics
from benchmarks.stopwatch import Stopwatch

HEAP = "8g"


def run_mllib_em(trial: Trial) -> Progress:
    """EM finds the posterior's mode, so its priors are ours plus one."""
    priors = {"docConcentration": [ALPHA + 1], "topicConcentration": BETA + 1}
    return _run(trial, {"optimizer": "em"} | priors)


def run_mllib_online(trial: Trial) -> Progress:
    priors = {
        "docConcentration": [ALPHA],
        "topicConcentration": BETA,
        "optimizeDocConcentration": False,
    }
    return _run(trial, {"optimizer": "online"} | priors)


def in_new_process[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """A process starts one JVM in its life, so a Spark with other flags needs another."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@contextmanager
def stock_spark(cores: int) -> Iterator[tuple[SparkSession, str]]:
    """Spark as it comes but for a larger heap, and a folder for its files."""
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.builder.master(f"local[{cores}]").config("spark.driver.memory", HEAP)
    for setting in ("spark.ui.enabled", "spark.ui.showConsoleProgress"):
        builder = builder.config(setting, "false")
    with tempfile.TemporaryDirectory() as folder, builder.getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        # Without checkpoints EM's lineage grows with every iteration.
        spark.sparkContext.setCheckpointDir(f"{folder}/checkpoints")
        yield spark, folder


def vectors_frame(spark: SparkSession, counts: sparse.csr_array, path: str) -> DataFrame:
    """Documents x words as CountVectorizer's column `features`."""
    rows, words = counts.shape
    fields = {
        "type": pa.array(np.zeros(rows, np.int8)),
        "size": pa.array(np.full(rows, words, np.int32)),
        "indices": pa.ListArray.from_arrays(counts.indptr, counts.indices.astype(np.int32)),
        "values": pa.ListArray.from_arrays(counts.indptr, counts.data),
    }
    vectors = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    pq.write_table(pa.table({"features": vectors}), path)
    return spark.read.schema(StructType().add("features", VectorUDT())).parquet(path)


def _run(trial: Trial, parameters: dict[str, Any]) -> Progress:
    for iterations in trial.stops:
        yield in_new_process(_fit, trial, parameters | {"maxIter": iterations})


def _fit(trial: Trial, parameters: dict[str, Any]) -> tuple[float, Topics]:
    with stock_spark(trial.cores) as (spark, folder):
        vectors = vectors_frame(spark, trial.tokens.training_counts(), f"{folder}/vectors")
        vectors = vectors.repartition(trial.cores).cache()
        vectors.count()
        with Stopwatch() as clock:
            model = LDA(k=trial.topics, seed=trial.seed, **parameters).fit(vectors)
        is_em = model.isDistributed()
        matrix, alpha = model.topicsMatrix().toArray(), model.estimatedDocConcentration().toArray()
    if not is_em:  # the matrix includes the prior
        return clock.seconds, Topics.from_counts(matrix, alpha, 0)
    return clock.seconds, Topics.from_counts(matrix, ALPHA, BETA)
