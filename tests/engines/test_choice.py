"""Which engine runs, and what is said when it can't."""

import os
import re
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark import UserError
from lda_spark.cli.main import main
from tests.servers import free_port
from tests.themes import THEMES, texts

TRAIN = ["train", "--input=a.parquet", "--output=model", "--topics=4", "--iterations=5"]


@pytest.fixture
def source(tmp_path):
    rows = {"text": texts(THEMES, 20, seed=0), "year": [1, 2] * 40}
    pq.write_table(pa.table(rows), tmp_path / "a.parquet")
    return tmp_path / "a.parquet"


def run_without(modules, commands, folder, **variables):
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({modules!r}))\n"
        "from lda_spark.cli.main import main\n"
        f"sys.exit(next(filter(None, map(main, {commands!r})), 0))"
    )
    options = {"cwd": folder, "env": os.environ | variables, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-W", "default", "-c", script], **options)


def test_every_command_works_without_java_or_pyspark(source):
    model, documents = "--model=model", "--input=a.parquet"
    commands = [
        [*TRAIN, "--keep-columns=year"],
        [*TRAIN, "--dry-run"],
        ["topics", model],
        ["infer", model, documents, "--output=scores"],
        ["generate", "--documents=50", "--topics=2", "--words=30", "--length=9", "--output=corpus"],
        ["evaluate", model, documents],
        ["select", documents, "--output=choice", "--topics=2,4", "--folds=2", "--iterations=5"],
        ["update", model, "--input=b.parquet", "--output=next", "--iterations=5"],
        ["publish", model, "--to=current.json"],
        ["report", model, documents, "--output=report.html"],
        ["documents", model, documents, "--topic=0"],
        ["effects", model, "--by=year"],
        ["explain", model, "--text=orbit"],
        ["export", model, "--to=csv", "--output=topics.csv"],
    ]
    pq.write_table(pa.table({"text": texts(THEMES, 20, seed=1)}), source.with_name("b.parquet"))
    run = run_without(["pyspark", "py4j"], commands, source.parent, PATH="", JAVA_HOME="/nowhere")
    assert run.returncode == 0, run.stderr
    assert "Engine: embedded, since the work fits this machine." in run.stderr
    assert not re.search(r"\wWarning:", run.stderr)


@pytest.mark.parametrize(
    ("flag", "missing", "message"),
    [
        ("--partitions=2", [], "no java in JAVA_HOME"),
        ("--where=year > 1", ["pyspark"], "needs Spark, since --where is Spark's SQL"),
        ("--master=local", ["py4j"], "needs Spark, since --master is given"),
        ("--remote=nonsense", [], "no address such as sc://"),
    ],
)
def test_a_spark_that_cannot_serve_is_refused_in_one_line(source, flag, missing, message):
    run = run_without(missing, [[*TRAIN, flag]], source.parent, JAVA_HOME="/nowhere")
    [line] = run.stderr.splitlines()
    assert run.returncode == 2
    assert message in line


def test_a_server_that_does_not_answer_is_named_without_its_token(source, monkeypatch):
    monkeypatch.setattr("lda_spark.engines.spark.connect._PATIENCE", 0.2)
    with pytest.raises(UserError, match=r"no Spark Connect server answers at sc://127") as refusal:
        lda_spark.train(source, topics=2, remote=f"sc://127.0.0.1:{free_port()}/;token=hunter2")
    assert "hunter2" not in str(refusal.value)


def test_input_too_large_for_the_machine_goes_to_spark(spark, source, monkeypatch, caplog):
    expected = lda_spark.dry_run(source, topics=4).splitlines()[0]
    monkeypatch.setattr("lda_spark.engines.choice.memory_bytes", lambda: 500_000_000)
    with caplog.at_level("INFO", "lda_spark"):
        assert lda_spark.dry_run(source, topics=4).splitlines()[0] == expected
    assert "Engine: Spark, since the input would take about 0.6 GB" in caplog.text
    assert "this machine has 0.5 GB" in caplog.text


def test_the_embedded_engine_stops_before_memory_runs_out(source, monkeypatch):
    monkeypatch.setattr("lda_spark.engines.embedded.batches.memory_bytes", lambda: 10_000_000)
    with pytest.raises(UserError, match=r"has taken \d\.\d GB of this machine's 0\.0 GB"):
        lda_spark.train(source, topics=4, engine="embedded", output=source.with_name("model"))
    assert not source.with_name("model").exists()


def test_embedded_refuses_what_only_spark_does(source, monkeypatch, capsys):
    monkeypatch.chdir(source.parent)
    assert main([*TRAIN, "--engine=embedded", "--where=year > 1"]) == 2
    assert "--engine embedded can't be used, since --where" in capsys.readouterr().err


def test_a_bad_row_in_a_spark_task_gets_its_message_alone(source):
    pq.write_table(pa.table({"text": [b"\xff\xfe caf\xe9"] * 9}), source)
    run = run_without([], [[*TRAIN, "--engine=spark"]], source.parent)
    assert run.returncode == 2
    assert "UTF-8" in run.stderr.splitlines()[-1]
    assert len(run.stderr.splitlines()) == 2, run.stderr
