"""Generate a very large corpus and train on it, watching memory. Prints JSON."""

import argparse
import json
import logging
import tempfile
from pathlib import Path

import psutil
from pyspark.sql import SparkSession

import lda_spark
from benchmarks.processes import Sizes, peaks_of, resident_memory, run_command
from lda_spark.engines.spark.session import spark_session

CASES = {
    "billion": (
        {"documents": 4_000_000, "length": 250, "topics": 100, "words": 30_000, "beta": 0.5},
        {"iterations": 10, "partitions": 256},
    ),
    "wide": (
        {"documents": 250_000, "length": 200, "topics": 1000, "words": 1_000_000, "beta": 0.001},
        {"iterations": 3},
    ),
    "deep": (
        {"documents": 50_000, "length": 1000, "topics": 10_000, "words": 100_000, "beta": 0.001},
        {"iterations": 3},
    ),
}


def state_size(spark: SparkSession) -> Sizes:
    """The GB of the blocks and assignments. The first cached RDD is the tokenised input."""
    cached = sorted(
        (rdd.id(), rdd.memSize() + rdd.diskSize()) for rdd in spark._jsc.sc().getRDDStorageInfo()
    )
    return [("state", sum(size for _, size in cached[1:]) / 1e9)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the corpus, which is kept")
    parser.add_argument("case", choices=CASES)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    (shape, settings), corpus = CASES[arguments.case], arguments.work / arguments.case
    flags = [f"--{name}={value}" for name, value in shape.items()]
    generating, _ = run_command(
        "generate", *flags, "--zipf=0.5", "--no-doc-topics", "--output", corpus
    )
    print(json.dumps({"generating": round(generating, 1)}), flush=True)
    with (
        tempfile.TemporaryDirectory(dir=arguments.work) as output,
        spark_session() as spark,
        peaks_of(lambda: resident_memory(psutil.Process()) + state_size(spark)) as peaks,
    ):
        model = lda_spark.train(
            spark.read.parquet(str(corpus / "documents")),
            output=output,
            topics=shape["topics"],
            min_df=1,
            max_df=1.0,
            max_vocabulary=shape["words"],
            doc_topics=False,
            **settings,
        )
    facts = {name: model.facts[name] for name in ("tokens", "seconds")}
    iterations = model.tables["history"]["seconds"].to_numpy().round(1).tolist()
    print(
        json.dumps(facts | {"words": len(model.vocabulary), "iterations": iterations, "GB": peaks})
    )


if __name__ == "__main__":
    main()
