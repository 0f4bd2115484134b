"""lda-spark as a timed system. Each stop is its own run, as the schedule follows its length.

Every run is a new process with an empty kernel cache, so compilation is in its time.
"""

import os
import tempfile
from unittest import mock

import numpy as np

from benchmarks.mllib import in_new_process
from benchmarks.ours import bags_of, size_of, topics_of
from benchmarks.peers import ALPHA, BETA, Progress, Trial
from benchmarks.stopwatch import Stopwatch
from lda_spark.arrays.bags import Bags
from lda_spark.engines.spark.session import spark_session
from lda_spark.engines.spark.shards import SparkShards
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import Fit, fit
from lda_spark.training.plan import Plan, make_plan
from lda_spark.training.threads import ThreadShards


def run_on_threads(trial: Trial) -> Progress:
    return _run(trial, as_jobs=False)


def run_as_spark_jobs(trial: Trial) -> Progress:
    return _run(trial, as_jobs=True)


def _run(trial: Trial, as_jobs: bool) -> Progress:
    model = ModelSettings(topics=trial.topics, alpha=ALPHA, beta=BETA)
    for iterations in trial.stops:
        sampler = SamplerSettings(iterations=iterations, seed=trial.seed)
        plan = make_plan(model, sampler, size_of(trial.tokens))
        arguments = (bags_of(trial.tokens), trial.tokens.words, plan, trial.cores)
        with (
            tempfile.TemporaryDirectory() as cache,
            mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
        ):
            seconds, fitted = in_new_process(_as_jobs if as_jobs else _on_threads, *arguments)
        yield seconds, topics_of(fitted)


def _on_threads(bags: Bags, words: int, plan: Plan, cores: int) -> tuple[float, Fit]:
    with Stopwatch() as clock, ThreadShards(bags, words, cores) as shards:
        fitted = fit(shards, plan)
    return clock.seconds, fitted


def _as_jobs(bags: Bags, words: int, plan: Plan, cores: int) -> tuple[float, Fit]:
    """The clock starts with the documents cached in a running Spark, as it does for MLlib."""
    word_cells = np.minimum(np.bincount(bags.words, minlength=words), plan.topics)
    with spark_session(f"local[{cores}]") as spark:
        batches = [bags.take(part) for part in np.array_split(np.arange(len(bags)), 4 * cores)]
        cached = spark.sparkContext.parallelize(batches, cores).cache()
        cached.count()
        with Stopwatch() as clock, SparkShards(spark, cached, word_cells, cores) as shards:
            fitted = fit(shards, plan)
    return clock.seconds, fitted
