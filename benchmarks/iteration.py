"""Where an iteration's time goes, as Spark jobs on generated tokens. Prints JSON lines."""

import argparse
import json
import pickle
import time
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np
from pyspark.sql import SparkSession

from benchmarks.stopwatch import Stopwatch
from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, padded
from lda_spark.engines.spark import tasks
from lda_spark.engines.spark.session import spark_session
from lda_spark.engines.spark.shards import SparkShards
from lda_spark.model.generation import Process
from lda_spark.runs.fitting import SHARD_TOKENS
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.conditional import Conditional
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.sweeps import KERNELS, Sweep
from lda_spark.settings.generation import GenerateSettings

TOPICS, WORDS = 100, 50_000
WARM_UP, TIMED = 4, 5


@dataclass(frozen=True)
class KernelSeconds:
    """A measure for `Shards.total`: the sweep's kernel alone, with nothing kept."""

    sweep: Sweep

    def __call__(self, block: Block, assignments: Array) -> float:
        states, started = keyed(block.keys, 0), time.perf_counter()
        KERNELS[self.sweep.kernel](block, assignments, self.sweep.conditional, states)
        return time.perf_counter() - started


def drawn(process: Process, chunk: int) -> Bags:
    offsets, words = process.word_ids(chunk)
    return Bags(keyed(np.arange(len(offsets) - 1, dtype=np.uint64), chunk), offsets, words)


def sweep_of(counts: Counts, iteration: int) -> Sweep:
    conditional = Conditional(counts, counts.topic_totals(TOPICS), np.full(TOPICS, 0.1), 0.01)
    return Sweep(conditional, "dense", 1, iteration)


def measure(spark: SparkSession, tokens: int, length: int) -> dict[str, float]:
    context, cores = spark.sparkContext, spark.sparkContext.defaultParallelism
    shape = {"topics": TOPICS, "words": WORDS, "zipf": 1, "beta": 0.1}
    process = Process.draw(GenerateSettings(documents=tokens // length, length=length, **shape))
    bags = context.range(process.chunks).map(partial(drawn, process)).cache()
    partitions = padded(-(-tokens // SHARD_TOKENS), cores)
    with SparkShards(spark, bags, np.full(WORDS, TOPICS // 2), partitions) as shards:
        counts, walls, summing = (
            shards.start(TOPICS, lambda block: block.first_assignments(TOPICS, 1)),
            [],
            Stopwatch(),
        )
        bags.unpersist()
        for iteration in range(WARM_UP + TIMED):
            with Stopwatch() as clock:
                deltas, _ = shards.sweep(sweep_of(counts, iteration))
                with summing:
                    counts = add_counts([counts, *deltas], TOPICS)
            walls.append(clock.seconds)
        sweep = sweep_of(counts, 0)
        kernel = KernelSeconds(sweep._replace(conditional=sweep.conditional.in_float32()))
        kernels = float(np.median([shards.total(kernel) for _ in range(3)])) / cores
    with Stopwatch() as broadcasting:
        shared = context.broadcast(tasks.pack(sweep))
        context.range(cores).map(lambda _: tasks.unpack(shared.value).seed).collect()
    shared.destroy()
    wall = float(np.median(walls[WARM_UP:]))
    return {
        "tokens": tokens,
        "length": length,
        "partitions": partitions,
        "seconds": wall,
        "ns per token and core": wall * cores / tokens * 1e9,
        "kernels' share": kernels / wall,
        "cells": len(counts.values),
        "broadcast MB": len(pickle.dumps(tasks.pack(sweep))) / 1e6,
        "seconds of a job that only reads it": broadcasting.seconds,
        "delta MB a shard": np.mean([len(pickle.dumps(delta.packed())) for delta in deltas]) / 1e6,
        "seconds summing": summing.seconds / len(walls),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = ["100:200", "10:200", "10:10", "10:10000"]
    parser.add_argument("cases", nargs="*", default=cases, metavar="MILLION_TOKENS:LENGTH")
    given = [map(int, case.split(":")) for case in parser.parse_args().cases]
    with spark_session() as spark:
        for millions, length in given:
            figures = measure(spark, millions * 1_000_000, length)
            print(
                json.dumps({name: round(value, 3) for name, value in figures.items()}), flush=True
            )


if __name__ == "__main__":
    # A broadcast is pickled by name, and workers have another `__main__`.
    import_module("benchmarks.iteration").main()
