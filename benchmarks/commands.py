"""Every command's wall time and peak memory on one Parquet file, and its function's time."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.sql import SparkSession

import lda_spark
from benchmarks.processes import run_command
from benchmarks.stopwatch import Stopwatch
from lda_spark.engines.spark.session import spark_session

_START_SPARK = "from lda_spark.engines.spark.session import *\nwith spark_session(): pass"
_UPDATE_SHARE = "abs(hash(id)) % 10 = 0"


def shape_like(source: Path, topics: int) -> dict[str, int]:
    """For `generate`: as many documents as the source has."""
    documents = len(pq.read_table(source, columns=["id"]))
    return {"documents": documents, "topics": topics, "words": 30_000, "length": 100}


def commands(source: Path, out: Path, topics: int) -> dict[str, list[object]]:
    model, documents = ["--model", out / "model"], ["--input", source]
    (out / "names.txt").write_text("0: First\n")
    choices = ["--topics", f"{topics // 2},{topics}", "--folds=2", "--iterations=50"]
    shape = [f"--{name}={value}" for name, value in shape_like(source, topics).items()]
    return {
        "--help": [],
        "train --dry-run": [*documents, "--topics", topics],
        "train": [*documents, "--topics", topics, "--output", out / "model"],
        "topics": model,
        "infer": [*model, *documents, "--output", out / "scores"],
        "evaluate": [*model, *documents],
        "select": [*documents, *choices, "--output", out / "choice"],
        "update": [*model, *documents, "--where", _UPDATE_SHARE, "--output", out / "next"],
        "publish": [*model, "--to", out / "pointer.json"],
        "name": [*model, "--names", out / "names.txt"],
        "report": [*model, "--output", out / "report.html"],
        "report --input": [source, *model, "--output", out / "excerpts.html"],
        "export --to csv": [*model, "--output", out / "topics.csv"],
        "export --to numpy": [*model, "--output", out / "topics.npz"],
        "export --to pyldavis": [*model, "--output", out / "ldavis.html"],
        "generate": [*shape, "--output", out / "generated"],
    }


def time_commands(source: Path, out: Path, topics: int, only: list[str]) -> None:
    with Stopwatch() as clock:
        subprocess.run([sys.executable, "-c", _START_SPARK], check=True)
    print(f"starting and stopping Spark: {clock.seconds:.1f} s", flush=True)
    for name, arguments in commands(source, out, topics).items():
        if name in only or not only:
            seconds, peaks = run_command(*name.split(), *arguments)
            print(f"{name}: {seconds:.1f} s, GB {peaks}", flush=True)
        if name == "train":
            manifest = json.loads((out / "model" / "manifest.json").read_text())
            print(f"  {manifest['tokens']:,} tokens, {manifest['seconds']}")


def model_table(model: lda_spark.Model, spark: SparkSession) -> None:
    """The function is lazy, so its largest table is also counted."""
    lda_spark.model_table(model, "topic_words", spark).count()


def time_functions(source: Path, out: Path, topics: int) -> None:
    """In one session, so the first call warms it up for the rest."""

    def timed(function: Callable[..., object], *arguments: object, **settings: object) -> object:
        with Stopwatch() as clock:
            result = function(*arguments, **settings)
        print(f"{function.__name__}(): {clock.seconds:.2f} s", flush=True)
        return result

    with spark_session() as spark:
        documents, folder = spark.read.parquet(str(source)), out / "model"
        model = timed(lda_spark.train, documents, topics=topics)
        timed(lda_spark.dry_run, documents, topics=topics)
        timed(lda_spark.save_model, model, folder)
        timed(lda_spark.load_model, folder)
        timed(lda_spark.infer, model, documents, output=out / "scores")
        timed(lda_spark.evaluate, model, documents)
        timed(lda_spark.select, documents, topics=[topics // 2, topics], folds=2, iterations=50)
        timed(lda_spark.update, model, documents.where(_UPDATE_SHARE))
        timed(lda_spark.publish, folder, out / "pointer.json")
        timed(lda_spark.name_topics, folder, {0: "First"})
        timed(lda_spark.write_report, model, output=out / "report.html")
        timed(lda_spark.write_report, model, documents, output=out / "excerpts.html")
        for form in ("csv", "numpy", "pyldavis"):
            timed(lda_spark.export, model, to=form, output=out / form)
        timed(lda_spark.generate, spark, output=out / "generated", **shape_like(source, topics))
        timed(model_table, model, spark)
        timed(
            model.score, pq.read_table(source)["text" if "text" in documents.columns else "tokens"]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="Parquet with id, and text or tokens")
    parser.add_argument("topics", type=int)
    parser.add_argument("--only", nargs="+", default=[], help="these commands, train among them")
    parser.add_argument(
        "--functions", action="store_true", help="time the Python functions instead"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        if arguments.functions:
            time_functions(arguments.source, Path(out), arguments.topics)
        else:
            time_commands(arguments.source, Path(out), arguments.topics, arguments.only)


if __name__ == "__main__":
    main()
