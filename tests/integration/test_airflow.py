"""The nightly DAG under real Airflow. The tests of one pipeline are days that follow on."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyspark
import pytest
from deltalake import DeltaTable, write_deltalake
from pyarrow import fs

from lda_spark import load_model
from tests.themes import texts, themes_of

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.timeout(1200)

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
# It keeps a log, and can lose the news of one success, or start nothing. Unless the real one is
# asked for, it is like spark-submit to Kubernetes: it exits 0 whatever the driver did.
SPARK_SUBMIT = """#!/bin/sh
echo "$@" >> "{home}/submitted"
if [ -e "{home}/real" ]; then exec "{real}" "$@"; fi
while [ "$1" != "{application}" ]; do shift; done
if [ -e "{home}/never-start-$2" ]; then exit 0; fi
"{python}" "$@"
if [ -e "{home}/lose-one" ]; then rm "{home}/lose-one"; exit 1; fi
"""
APPLICATION = str(ROOT / "jobs/topic_model.py")


def documents_of(day, each=60, junk=()):
    found = [*texts(THEMES, each, seed=int(day[-2:])), *junk]
    return pa.table({"id": [f"{day}/{number}" for number in range(len(found))], "text": found})


def error_pages(count):
    words = ["access", "denied", "error", "forbidden", "server", "blocked", "browser", "cookies"]
    return [" ".join(page) for page in np.random.default_rng(0).choice(words * 2, (count, 12))]


class Nightly:
    """A pipeline whose documents, models and scores lie below the URI `lake`."""

    def __init__(self, airflow, lake, **pipeline):
        (self.home, self._airflow, self._answers), self.lake = airflow, lake
        self._files, self._path = fs.FileSystem.from_uri(lake)
        self._pipeline = {name: f"{lake}/{name}" for name in ("documents", "models", "scores")} | {
            "application": APPLICATION,
            "config": str(self.home / "job.toml"),
            "properties_file": str(self.home / "spark.properties"),
            "holdout": 0.2,
            "retrain_every_days": 0,
            **pipeline,
        }

    def arrive(self, day, each=60, junk=()):
        """The day's documents, or with none its empty folder."""
        folder = f"{self._path}/documents/day={day}"
        self._files.create_dir(folder)
        if each:
            table = documents_of(day, each, junk)
            pq.write_table(table, f"{folder}/part-0.parquet", filesystem=self._files)

    def ask(self, day, run_type=None, **pipeline):
        """With no `run_type`, the commands that would be run."""
        request = {"day": day, "run_type": run_type, "pipeline": self._pipeline | pipeline}
        print(json.dumps(request), file=self._airflow.stdin, flush=True)
        return json.loads(self._answers.readline())

    def run(self, day, settings=SETTINGS, run_type="scheduled", **pipeline):
        """The run's state, the states of the steps that weren't skipped, and what was submitted."""
        (self.home / "job.toml").write_text(settings)
        (self.home / "submitted").write_text("")
        states = self.ask(day, run_type, **pipeline)
        lines = (self.home / "submitted").read_text().splitlines()
        commands = [line.partition("topic_model.py ")[2].split()[0] for line in lines]
        return states["run"], {s: states[s] for s in STEPS if states[s] != "skipped"}, commands

    def read(self, path):
        with self._files.open_input_file(path) as file:
            return json.load(file)

    def pointer(self):
        return self.read(f"{self._path}/models/current.json")

    def published(self):
        return load_model(f"{self.lake}/models/current.json")

    def scores(self, day):
        folder = f"{self._path}/scores/day={day}"
        return pq.read_table(folder, filesystem=self._files, partitioning=None)

    def assert_scored(self, day, model):
        scores = self.scores(day).filter(pc.field("tokens") > 0).to_pydict()
        assert sorted(scores["id"]) == sorted(f"{day}/{number}" for number in range(180))
        assert set(scores["model_id"]) == {model.model_id}
        themes = themes_of(model.tables["topics"]["top_words"].to_pylist())
        for name, topic in zip(scores["id"], scores["top_topic"], strict=True):
            assert themes[topic] == THEMES[int(name.partition("/")[2]) // 60]

    def gate(self, day):
        files = self._files.get_file_info(fs.FileSelector(f"{self._path}/models"))
        [path] = (file.path for file in files if fnmatch(file.base_name, f"{day}_*.gate.json"))
        return self.read(path)


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    home = tmp_path_factory.mktemp("nightly")
    spark_home = Path(pyspark.__file__).parent
    (home / "dags").mkdir()
    shutil.copy(ROOT / "jobs/nightly_dag.py", home / "dags")
    (home / "spark.properties").write_text(PROPERTIES)
    submit = home / "bin/spark-submit"
    submit.parent.mkdir()
    programs = {"real": spark_home / "bin/spark-submit", "python": sys.executable}
    submit.write_text(SPARK_SUBMIT.format(home=home, application=APPLICATION, **programs))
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
        "AIRFLOW_CONN_LAKE": json.dumps(
            {
                "conn_type": "aws",
                "login": os.environ["AWS_ACCESS_KEY_ID"],
                "password": os.environ["AWS_SECRET_ACCESS_KEY"],
                "extra": {"endpoint_url": os.environ["AWS_ENDPOINT_URL"]},
            }
        ),
    }
    reading, writing = os.pipe()
    script = Path(__file__).with_name("airflow_days.py")
    command = [ROOT / ".venv-airflow/bin/python", script, str(writing)]
    options = {"env": environment, "cwd": home, "stdin": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, pass_fds=[writing], **options) as airflow, open(reading) as pipe:
        os.close(writing)
        try:
            yield home, airflow, pipe
        finally:
            airflow.terminate()


@pytest.fixture(scope="module")
def nightly(airflow, tmp_path_factory):
    return Nightly(airflow, tmp_path_factory.mktemp("lake").as_uri())


@contextmanager
def marked(nightly, name):
    """The mark tells `SPARK_SUBMIT` what to do."""
    (nightly.home / name).touch()
    try:
        yield
    finally:
        (nightly.home / name).unlink()


def succeeded(*steps):
    return dict.fromkeys(steps, "success")


STOPPED = succeeded("update", "score") | {"gate": "failed", "publish": "upstream_failed"}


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
    pointer = nightly.pointer()
    nightly.arrive("2026-03-05", junk=error_pages(300))
    commands = ["update", "evaluate", "infer"]
    assert nightly.run("2026-03-05") == ("failed", STOPPED, commands)
    assert any("topic change" in failure for failure in nightly.gate("2026-03-05")["failures"])
    assert nightly.pointer() == pointer
    nightly.assert_scored("2026-03-05", nightly.published())


@pytest.mark.parametrize(
    ("day", "run_type"), [("2026-03-06", "backfill"), ("2026-03-01", "manual")]
)
def test_a_backfill_or_a_day_that_the_model_has_passed_only_scores(nightly, day, run_type):
    pointer = nightly.pointer()
    if run_type == "backfill":
        nightly.arrive(day)
    assert nightly.run(day, run_type=run_type) == ("success", succeeded("score"), ["infer"])
    assert nightly.pointer() == pointer
    nightly.assert_scored(day, nightly.published())


def test_the_periodic_retrain_keeps_the_ids_and_leaves_the_stopped_day_out(nightly):
    before = nightly.published()
    nightly.arrive("2026-03-07")
    state, steps, _ = nightly.run("2026-03-07", retrain_every_days=1)
    assert (state, steps) == ("success", succeeded("train", "gate", "publish", "score"))
    model = nightly.published()
    assert model.facts["parent"] == before.model_id
    assert model.facts["documents"]["read"] == 5 * 180
    old, new = (themes_of(m.tables["topics"]["top_words"].to_pylist()) for m in (before, model))
    assert new == old
    nightly.assert_scored("2026-03-07", model)


def test_a_gate_that_never_ran_publishes_nothing(nightly):
    pointer = nightly.pointer()
    nightly.arrive("2026-03-08")
    with marked(nightly, "never-start-evaluate"):
        commands = ["update", "evaluate", "evaluate", "evaluate", "infer"]
        assert nightly.run("2026-03-08") == ("failed", STOPPED, commands)
    assert nightly.pointer() == pointer


def test_a_delta_table_gives_its_current_rows(airflow, tmp_path):
    nightly = Nightly(airflow, tmp_path.as_uri())
    for day, steps in (("2026-04-01", ["train"]), ("2026-04-02", ["update", "gate"])):
        table = documents_of(day, junk=["deleted orbit"])
        table = table.append_column("day", pa.repeat(day, len(table)))
        write_deltalake(tmp_path / "documents", table, partition_by="day", mode="append")
        DeltaTable(tmp_path / "documents").delete("text = 'deleted orbit'")
        assert nightly.run(day)[:2] == ("success", succeeded(*steps, "publish", "score"))
        assert nightly.published().facts["documents"]["read"] == 180
        nightly.assert_scored(day, nightly.published())


def test_an_azure_container_is_not_taken_for_a_connection(airflow):
    (airflow[0] / "container/models").mkdir(parents=True)
    (airflow[0] / "container/models/current.json").write_text('{"last_batch_id": "2026-03-01"}')
    lake = "abfss://container@account.dfs.core.windows.net"
    uris = {name: f"{lake}/{name}" for name in ("documents", "models", "scores")}
    nightly = Nightly(airflow, airflow[0].as_uri(), storage_connection="azure", **uris)
    assert nightly.ask("2026-03-02")["update"][:3] == [
        "update",
        "--model",
        f"{lake}/models/current.json",
    ]


def test_three_nights_on_s3_with_the_real_spark_submit(airflow, s3):
    nightly = Nightly(airflow, s3, storage_connection="lake")
    with marked(nightly, "real"):
        nightly.arrive("2026-05-01")
        assert len(nightly.ask("2026-05-01")["train"][2]) > 4000
        assert nightly.run("2026-05-01")[:2] == ("success", succeeded("train", "publish", "score"))

        nightly.arrive("2026-05-02")
        steps = succeeded("update", "gate", "publish", "score")
        assert nightly.run("2026-05-02")[:2] == ("success", steps)
        model = nightly.published()
        assert model.tables["ledger"]["batch_id"].to_pylist() == ["2026-05-01", "2026-05-02"]

        nightly.arrive("2026-05-03", junk=error_pages(300))
        assert nightly.run("2026-05-03") == ("failed", STOPPED, ["update", "evaluate", "infer"])
        assert nightly.published().model_id == model.model_id
        nightly.assert_scored("2026-05-03", model)
