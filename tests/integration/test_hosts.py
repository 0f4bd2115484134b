"""A standalone cluster whose two workers have loopback addresses of their own, as hosts have."""

import json
import os
import stat
import sys
from collections import Counter
from urllib.request import Request, urlopen

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import UserError, load_model, publish, train
from tests.integration.standalone import ROOT, SPARK_HOME, Program, wait_for
from tests.servers import free_port
from tests.themes import THEMES, texts

pytestmark = pytest.mark.timeout(1200)

HOSTS = ("127.0.0.2", "127.0.0.3")
APPLICATION = str(ROOT / "jobs/topic_model.py")
QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
MODEL = {"topics": 4, "iterations": 20, "sampler": "fast"}
PROPERTIES = {
    "spark.cores.max": "2",
    "spark.executor.cores": "1",
    "spark.executor.memory": "600m",
    "spark.driver.memory": "600m",
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.driver.extraJavaOptions": QUICK_JVM,
    "spark.scheduler.minRegisteredResourcesRatio": "1.0",
    "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
    "spark.ui.enabled": "false",
}


class Hosts:
    def __init__(self, home):
        self.home, self.programs = home, []
        self.master, self.rest_port = f"spark://127.0.0.1:{free_port()}", free_port()
        self.variables = os.environ | {
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_DIRS": str(home / "scratch"),
            "PYSPARK_PYTHON": sys.executable,
            "PYTHONPATH": str(ROOT),
            "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.port={self.rest_port}",
        }

    def start(self, name, command, host="127.0.0.1", **variables):
        variables = self.variables | {"SPARK_LOCAL_IP": host} | variables
        log = self.home / f"{name}.log"
        self.programs.append(Program(command, log, cwd=self.home, env=variables))
        return self.programs[-1]

    def daemon(self, main_class, host, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{main_class}"]
        return self.start(host, [*command, "--host", host, "--webui-port", "0", *arguments], host)

    def submit(self, name, properties, *arguments):
        command = [SPARK_HOME / "bin/spark-submit", "--master", self.master]
        command += [f"--conf={key}={value}" for key, value in (PROPERTIES | properties).items()]
        return self.start(name, [*command, APPLICATION, *arguments])


@pytest.fixture
def machine(tmp_path):
    hosts = Hosts(tmp_path)
    yield hosts
    for program in hosts.programs:
        program.kill()


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    hosts = Hosts(tmp_path_factory.mktemp("hosts"))
    try:
        master = hosts.daemon("master.Master", "127.0.0.1", "--port", hosts.master.split(":")[2])
        master.wait_for(lambda: "ALIVE" in master.log, "the master's start")
        for host in HOSTS:
            size = ["--cores", "2", "--memory", "2g", "--work-dir", host]
            hosts.daemon("worker.Worker", host, *size, hosts.master)
        master.wait_for(lambda: master.log.count("Registering worker") >= 2, "two workers")
        yield hosts
    finally:
        for program in reversed(hosts.programs):
            program.kill()


def saved(found, file):
    file.parent.mkdir(exist_ok=True)
    pq.write_table(pa.table({"id": range(len(found)), "text": pa.array(found, pa.string())}), file)
    return file


def flags(settings):
    return [f"--{name}={value}" for name, value in settings.items()]


@pytest.fixture(scope="module")
def trained(hosts):
    """From one small file on a default file system that isn't the driver's disk."""
    home = hosts.home
    saved(texts(THEMES, 100, seed=0), home / "lake/documents.parquet")
    for folder in ("events", "elsewhere"):
        (home / folder).mkdir()
    (home / "elsewhere/stop.txt").write_text("orbit\n")
    properties = {
        "spark.hadoop.fs.defaultFS": "viewfs://test/",
        "spark.hadoop.fs.viewfs.mounttable.test.link./lake": (home / "lake").as_uri(),
        "spark.files": (home / "elsewhere/stop.txt").as_uri(),
        "spark.executor.pyspark.memory": "2560m",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": (home / "events").as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    paths = {"input": "/lake/documents.parquet", "output": "/lake/model", "stop-words": "stop.txt"}
    run = hosts.submit("train", properties, "train", *flags(paths | MODEL), "--partitions=2")
    assert run.status() == 0, run.log[-6000:]
    return load_model(home / "lake/model")


def test_each_host_runs_half_of_the_sweep_tasks(hosts, trained):
    [log] = (hosts.home / "events").glob("app-*")
    events = list(map(json.loads, log.read_text().splitlines()))
    submitted = (e["Stage Info"] for e in events if e["Event"] == "SparkListenerStageSubmitted")
    sweeps = {
        stage["Stage ID"]
        for stage in submitted
        if "rdd_shards.py" in stage["Stage Name"] and stage["Number of Tasks"] == 2
    }
    ended = (e for e in events if e["Event"] == "SparkListenerTaskEnd" and e["Stage ID"] in sweeps)
    tasks = Counter(event["Task Info"]["Host"] for event in ended)
    print(tasks)
    assert tasks.total() >= 2 * MODEL["iterations"]
    assert all(0.4 <= tasks[host] / tasks.total() <= 0.6 for host in HOSTS), tasks


def test_the_model_is_that_of_one_process_with_the_stop_list_that_was_shipped(hosts, trained):
    alone = train(hosts.home / "lake/documents.parquet", stop_words=["orbit"], **MODEL)
    assert "orbit" not in trained.vocabulary.words
    assert trained.model_id == alone.model_id


def test_a_gate_that_fails_in_cluster_mode_stops_publish(hosts, trained):
    """The master's REST API is the one way to run a Python driver on a standalone cluster."""
    model, scores = hosts.home / "lake/model", hosts.home / "gate.json"
    day = saved([None] * 20, hosts.home / "lake/day.parquet")
    paths = {"model": model, "baseline": model, "input": day, "metrics-output": scores}
    request = {
        "action": "CreateSubmissionRequest",
        "appResource": "",
        "clientSparkVersion": "",
        "mainClass": "org.apache.spark.deploy.SparkSubmit",
        "appArgs": [APPLICATION, "evaluate", *flags(paths)],
        "environmentVariables": {},
        "sparkProperties": PROPERTIES
        | {
            "spark.master": hosts.master,
            "spark.app.name": "gate",
            "spark.cores.max": "1",
            "spark.jars": "",
        },
    }
    address = f"http://127.0.0.1:{hosts.rest_port}/v1/submissions"
    headers = {"Content-Type": "application/json"}
    with urlopen(Request(f"{address}/create", json.dumps(request).encode(), headers)) as answer:
        submission = json.load(answer)
    assert submission["success"]

    def has_ended():
        with urlopen(f"{address}/status/{submission['submissionId']}") as answer:
            return json.load(answer)["driverState"] not in ("SUBMITTED", "RUNNING")

    wait_for(has_ended, "the driver's end", pause=1)
    assert json.loads(scores.read_text())["passed"] is False
    with pytest.raises(UserError, match="failed its gate"):
        publish(model, hosts.home / "current.json")


def test_too_little_address_space_is_refused_with_the_figure(machine):
    machine.master, file = "local[1]", saved(texts(THEMES, 5, 0), machine.home / "in.parquet")
    properties = {"spark.executor.pyspark.memory": "1500m"}
    paths = {"input": file, "output": "model"}
    run = machine.submit("train", properties, "train", *flags(paths | MODEL))
    assert run.status() == 2
    assert "Set it to 2560m or more" in run.log


def test_local_scratch_is_private_and_goes_with_sigterm(machine):
    home, scratch = machine.home, machine.home / "scratch"
    scratch.mkdir()
    settings = {"input": saved(texts(THEMES, 50, 0), home / "in.parquet"), "output": "model"}
    settings |= MODEL | {"iterations": 100_000, "partitions": 2}
    command = [sys.executable, "-m", "lda_spark", "train", *flags(settings)]
    run = machine.start("train", command, TMPDIR=str(scratch))
    run.wait_for(lambda: "Sampling" in run.log, "sampling")

    def is_private(file):
        folders = file.relative_to(scratch).parents[:-1]
        return any(stat.S_IMODE((scratch / folder).stat().st_mode) == 0o700 for folder in folders)

    files = [file for top in ("blockmgr-*", "spark-*") for file in scratch.glob(f"{top}/**/*")]
    assert any("shuffle" in file.name for file in files)
    assert all(is_private(file) for file in files if file.is_file())
    run.process.terminate()
    assert run.status() == 143
    assert "Traceback" not in run.log
    wait_for(lambda: not any(scratch.iterdir()), "an empty scratch folder")
    assert not (home / "model").exists()
