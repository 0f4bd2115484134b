"""Every command's wall time and peak memory on one Parquet file, and its function's time."""

import argparse
import logging
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pyarrow.parquet as pq

import lda_spark
from benchmarks.processes import run_command
from benchmarks.stopwatch import Stopwatch
lazy from lda_spark.engines.spark.session import spark_session

FUNCTIONS = {"report": "write_report", "name": "name_topics"}
_QUERY_CHARACTERS = 200

type Call = tuple[str, str, dict[str, object]]
"""A row's name, its command, and the settings."""


def calls(source: Path, out: Path, topics: int) -> list[Call]:
    """The update gets the last tenth of the rows, and the others the rest."""
    table = pq.read_table(source)
    pq.write_table(table[: len(table) * 9 // 10], out / "most.parquet", row_group_size=20_000)
    pq.write_table(table[len(table) * 9 // 10 :], out / "rest.parquet")
    (out / "names.txt").write_text("0: First\n")
    model, rows = {"model": out / "model"}, {"input": out / "most.parquet"}
    text = table["text"][0].as_py()[:_QUERY_CHARACTERS]
    shape = {"documents": len(table), "topics": topics, "words": 30_000, "length": 100}
    choices = {"topics": f"{topics // 2},{topics}", "folds": 2, "output": out / "choice"}
    training = {"topics": topics, "keep_columns": "label", "output": out / "model"}
    return [
        ("train", "train", rows | training),
        ("train, finding K", "train", rows | {"output": out / "auto"}),
        ("infer", "infer", model | rows | {"output": out / "scores"}),
        ("evaluate", "evaluate", model | rows),
        ("select", "select", rows | choices),
        ("update", "update", model | {"input": out / "rest.parquet", "output": out / "next"}),
        ("edit", "edit", model | {"merge": "0,1", "output": out / "merged"}),
        ("edit --input", "edit", model | rows | {"cut": topics // 2, "output": out / "cut"}),
        ("documents", "documents", model | {"query": text}),
        ("effects", "effects", model | {"by": "label"}),
        ("explain", "explain", model | {"text": text}),
        ("report", "report", model | rows | {"output": out / "report.html"}),
        ("export --to csv", "export", model | {"to": "csv", "output": out / "topics.csv"}),
        ("export --to pyldavis", "export", model | {"to": "pyldavis", "output": out / "a.html"}),
        ("publish", "publish", model | {"to": out / "pointer.json"}),
        ("name", "name", model | {"names": out / "names.txt"}),
        ("generate", "generate", shape | {"output": out / "generated"}),
    ]


def time_commands(source: Path, out: Path, topics: int) -> None:
    listed = calls(source, out, topics)
    dry = ["train", f"--input={source}", f"--topics={topics}", "--dry-run"]
    commands = {
        name: [command, *(f"--{flag.replace('_', '-')}={value}" for flag, value in given.items())]
        for name, command, given in listed
    }
    commands |= {"topics": ["topics", f"--model={out}/model"], "--help": ["--help"]}
    commands |= {"train --dry-run": dry, "the same on Spark": [*dry, "--engine=spark"]}
    for name, arguments in commands.items():
        seconds, peaks = run_command(*arguments)
        print(f"{name}: {seconds:.1f} s, {peaks.get('all', 0)} GB", flush=True)


def time_functions(source: Path, out: Path, topics: int, interface: str) -> None:
    """In one process, on Arrow tables or on DataFrames. The first call warms it up."""
    with spark_session() if interface == "spark" else nullcontext() as spark:
        read = spark.read.parquet if spark else pq.read_table
        listed = calls(source, out, topics)
        lda_spark.train(read(str(out / "rest.parquet")), topics=topics, iterations=5)
        for name, command, given in listed:
            if spark and "input" not in given:
                continue
            first = [given.pop("model")] if "model" in given else []
            first += [read(str(given.pop("input")))] if "input" in given else []
            with Stopwatch() as clock:
                getattr(lda_spark, FUNCTIONS.get(command, command))(*first, **given)
            print(f"{name}: {clock.seconds:.2f} s", flush=True)
    with Stopwatch() as loading:
        model = lda_spark.load_model(out / "model")
    with Stopwatch() as saving:
        lda_spark.save_model(model, out / "copy")
    texts = pq.read_table(source)["text"][:1000].to_pylist()
    with Stopwatch() as scoring:
        for text in texts:
            model.score([text])
    print(f"load_model: {loading.seconds:.2f} s, save_model: {saving.seconds:.2f} s")
    print(f"Model.score of one text: {1000 * scoring.seconds / len(texts):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="Parquet with id, text and label")
    parser.add_argument("topics", type=int)
    parser.add_argument("--interface", choices=("command", "arrow", "spark"), default="command")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as out:
        if given.interface == "command":
            time_commands(given.source, Path(out), given.topics)
        else:
            time_functions(given.source, Path(out), given.topics, given.interface)


if __name__ == "__main__":
    main()
