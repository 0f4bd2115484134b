"""lda-spark as a timed system. Each stop is its own run, as the schedule follows its length.

Every run is a new process with an empty kernel cache, so compilation is in its time.
"""

import os
import tempfile
from unittest import mock

import numpy as np
import pyarrow as pa

from benchmarks.mllib import in_new_process
from benchmarks.ours import bags_of, fit_bags, topics_of
from benchmarks.peers import ALPHA, BETA, Progress, Trial
from benchmarks.stopwatch import Stopwatch
from lda_spark.arrays.bags import Bags
from lda_spark.runs.job import Job
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import Fit, fit
from lda_spark.training.plan import CorpusSize, make_plan

Settings = dict[str, float]


def run_on_threads(trial: Trial) -> Progress:
    return _run(trial, as_jobs=False)


def run_as_spark_jobs(trial: Trial) -> Progress:
    return _run(trial, as_jobs=True)


def _run(trial: Trial, as_jobs: bool) -> Progress:
    settings = {"topics": trial.topics, "alpha": ALPHA, "beta": BETA, "seed": trial.seed}
    corpus = (bags_of(trial.tokens), trial.tokens.words, trial.cores)
    for iterations in trial.stops:
        with (
            tempfile.TemporaryDirectory() as cache,
            mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
        ):
            run = _as_jobs if as_jobs else _on_threads
            seconds, fitted = in_new_process(run, *corpus, settings | {"iterations": iterations})
        yield seconds, topics_of(fitted)


def _on_threads(bags: Bags, words: int, cores: int, settings: Settings) -> tuple[float, Fit]:
    with Stopwatch() as clock:
        fitted = fit_bags(bags, words, cores, **settings)
    return clock.seconds, fitted


def _as_jobs(bags: Bags, words: int, cores: int, settings: Settings) -> tuple[float, Fit]:
    """The clock starts with the documents cached in a running Spark, as it does for MLlib."""
    size = CorpusSize(len(bags), len(bags.words), words)
    plan = make_plan(ModelSettings.pick(settings), SamplerSettings.pick(settings), size)
    word_cells = np.minimum(np.bincount(bags.words, minlength=words), plan.topics)
    table = pa.table({"words": pa.ListArray.from_arrays(bags.offsets.astype(np.int32), bags.words)})

    def as_bags(rows: pa.RecordBatch) -> Bags:
        offsets = rows["words"].offsets.to_numpy().astype(np.int64)
        return Bags.keyed_by_ids(offsets - offsets[0], rows["words"].flatten().to_numpy())

    with Job({"engine": "spark"}) as job:
        engine = job.engines.engine()
        with engine.from_arrow(table).batches().map(as_bags).cached() as cached:
            cached.map(len).collect()
            with Stopwatch() as clock, engine.shards(cached, word_cells, cores) as shards:
                fitted = fit(shards, plan)
    return clock.seconds, fitted
