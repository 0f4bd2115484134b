"""The nightly DAG under real Airflow and real spark-submit. The tests are days that follow on."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest

from lda_spark import load_model
from tests.themes import texts, themes_of

ROOT = Path(__file__).parents[2]
THEMES = ("space", "food", "sport")
SETTINGS = "topics = 3\niterations = 40\n"
STEPS = ("train", "update", "gate", "publish", "score")

PROPERTIES = """
spark.ui.enabled false
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.sql.shuffle.partitions 1
spark.driver.extraJavaOptions -XX:+UseSerialGC -XX:TieredStopAtLevel=1
"""
# The real one, but it keeps a log, and can lose the news of one success.
SPARK_SUBMIT = """#!/bin/sh
echo "$@" >> "{home}/submitted"
"{real}" "$@" || exit $?
if [ -e "{home}/lose-one" ]; then rm "{home}/lose-one"; exit 1; fi
"""


class Nightly:
    def __init__(self, home, airflow, answers):
        self.home, self._airflow, self._answers = home, airflow, answers
        self.pointer = home / "models/current.json"

    def arrive(self, day, each=60):
        """The day's documents, or with none its empty folder."""
        folder = self.home / f"documents/day={day}"
        folder.mkdir(parents=True)
        if found := texts(THEMES, each, seed=int(day[-2:])):
            ids = [f"{day}/{number}" for number in range(len(found))]
            pq.write_table(pa.table({"id": ids, "text": found}), folder / "part-0.parquet")

    def run(self, day, settings=SETTINGS, run_type="scheduled", retrain_every_days=0):
        """The run's state, the states of the steps that weren't skipped, and what was submitted."""
        home = self.home
        (home / "job.toml").write_text(settings)
        (home / "submitted").write_text("")
        pipeline = {name: (home / name).as_uri() for name in ("documents", "models", "scores")} | {
            "application": str(ROOT / "jobs/topic_model.py"),
            "config": str(home / "job.toml"),
            "properties_file": str(home / "spark.properties"),
            "holdout": 0.2,
            "retrain_every_days": retrain_every_days,
        }
        request = {"day": day, "run_type": run_type, "pipeline": pipeline}
        print(json.dumps(request), file=self._airflow.stdin, flush=True)
        states = json.loads(self._answers.readline())
        lines = (home / "submitted").read_text().splitlines()
        commands = [line.partition("topic_model.py ")[2].split()[0] for line in lines]
        return states["run"], {s: states[s] for s in STEPS if states[s] != "skipped"}, commands

    def published(self):
        return load_model(self.pointer)

    def scores(self, day):
        return pq.read_table(self.home / f"scores/day={day}", partitioning=None)

    def assert_scored(self, day, model):
        scores = self.scores(day).to_pydict()
        assert sorted(scores["id"]) == sorted(f"{day}/{number}" for number in range(180))
        assert set(scores["model_id"]) == {model.model_id}
        themes = themes_of(model.tables["topics"]["top_words"].to_pylist())
        for name, topic in zip(scores["id"], scores["top_topic"], strict=True):
            assert themes[topic] == THEMES[int(name.partition("/")[2]) // 60]

    def gate(self, day):
        [file] = self.pointer.parent.glob(f"{day}_*.gate.json")
        return json.loads(file.read_text())


@pytest.fixture(scope="module")
def nightly(tmp_path_factory):
    home = tmp_path_factory.mktemp("nightly")
    spark_home = Path(pyspark.__file__).parent
    (home / "dags").mkdir()
    shutil.copy(ROOT / "jobs/nightly_dag.py", home / "dags")
    (home / "spark.properties").write_text(PROPERTIES)
    submit = home / "bin/spark-submit"
    submit.parent.mkdir()
    submit.write_text(SPARK_SUBMIT.format(home=home, real=spark_home / "bin/spark-submit"))
    submit.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{submit.parent}{os.pathsep}{os.environ['PATH']}",
        "SPARK_HOME": str(spark_home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "AIRFLOW_HOME": str(home / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(home / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__DEFAULT_TASK_RETRY_DELAY": "1",
        "AIRFLOW_CONN_SPARK_DEFAULT": json.dumps({"conn_type": "spark", "host": "local[1]"}),
    }
    reading, writing = os.pipe()
    script = Path(__file__).with_name("airflow_days.py")
    command = [ROOT / ".venv-airflow/bin/python", script, str(writing)]
    options = {"env": environment, "cwd": home, "stdin": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, pass_fds=[writing], **options) as airflow, open(reading) as pipe:
        os.close(writing)
        try:
            yield Nightly(home, airflow, pipe)
        finally:
            airflow.terminate()


def succeeded(*steps):
    return dict.fromkeys(steps, "success")


def test_the_first_day_trains_on_the_history_up_to_that_day(nightly):
    for day in ("2026-03-01", "2026-03-02", "2026-03-03"):
        nightly.arrive(day)
    steps, commands = succeeded("train", "publish", "score"), ["train", "publish", "infer"]
    assert nightly.run("2026-03-02") == ("success", steps, commands)
    model = nightly.published()
    assert model.facts["documents"]["read"] == 360
    nightly.assert_scored("2026-03-02", model)


def test_a_normal_day_whose_update_is_retried_is_learned_once(nightly):
    before = nightly.published()
    (nightly.home / "lose-one").touch()
    steps = succeeded("update", "gate", "publish", "score")
    commands = ["update", "update", "evaluate", "publish", "infer"]
    assert nightly.run("2026-03-03") == ("success", steps, commands)
    model, gate = nightly.published(), nightly.gate("2026-03-03")
    assert model.facts["parent"] == before.model_id != model.model_id
    assert model.tables["ledger"]["batch_id"].to_pylist() == ["2026-03-02", "2026-03-03"]
    assert set(model.tables["topic_changes"]["status"].to_pylist()) == {"kept"}
    assert gate["passed"]
    assert gate["scored_documents"] == model.facts["documents"]["held_out"] > 0
    nightly.assert_scored("2026-03-03", model)


def test_an_empty_day_changes_nothing_and_has_an_empty_partition(nightly):
    before = nightly.published()
    nightly.arrive("2026-03-04", each=0)
    state, steps, _ = nightly.run("2026-03-04")
    assert (state, steps) == ("success", succeeded("update", "gate", "publish", "score"))
    assert nightly.published().model_id == before.model_id
    scores = nightly.scores("2026-03-04")
    assert len(scores) == 0
    assert scores.schema.types == nightly.scores("2026-03-03").schema.types


def test_a_model_that_fails_the_gate_is_not_published_and_the_day_is_still_scored(nightly):
    pointer = nightly.pointer.read_bytes()
    nightly.arrive("2026-03-05")
    forgetful = SETTINGS + "[update]\nhalf_life = 0.01\niterations = 1\n"
    steps = succeeded("update", "score") | {"gate": "failed", "publish": "upstream_failed"}
    commands = ["update", "evaluate", "infer"]
    assert nightly.run("2026-03-05", forgetful) == ("failed", steps, commands)
    assert nightly.gate("2026-03-05")["change"] > 0.5
    assert nightly.pointer.read_bytes() == pointer
    nightly.assert_scored("2026-03-05", nightly.published())


@pytest.mark.parametrize(
    ("day", "run_type"), [("2026-03-06", "backfill"), ("2026-03-01", "manual")]
)
def test_a_backfill_or_a_day_that_the_model_has_passed_only_scores(nightly, day, run_type):
    pointer = nightly.pointer.read_bytes()
    if run_type == "backfill":
        nightly.arrive(day)
    assert nightly.run(day, run_type=run_type) == ("success", succeeded("score"), ["infer"])
    assert nightly.pointer.read_bytes() == pointer
    nightly.assert_scored(day, nightly.published())


def test_the_periodic_retrain_keeps_the_ids(nightly):
    before = nightly.published()
    nightly.arrive("2026-03-07")
    state, steps, _ = nightly.run("2026-03-07", retrain_every_days=1)
    assert (state, steps) == ("success", succeeded("train", "gate", "publish", "score"))
    model = nightly.published()
    assert model.facts["parent"] == before.model_id
    assert model.facts["documents"]["read"] == 6 * 180
    old, new = (themes_of(m.tables["topics"]["top_words"].to_pylist()) for m in (before, model))
    assert new == old
    nightly.assert_scored("2026-03-07", model)
