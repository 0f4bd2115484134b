"""The built wheel and the archive with its interpreter, on a real cluster, through real crashes.

One training is killed again and again, so the tests follow on from each other. It overwrites an
older model, which must stay usable until the new one is whole.
"""

import ipaddress
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import load_model
from tests.corpora import drawn_documents
from tests.integration.standalone import LAKE, ROOT, Cluster, kill, running, wait_for

pytestmark = pytest.mark.timeout(1200)

ITERATIONS = 1400
MODEL = ["--topics=8", "--alpha=auto", "--holdout=0.1", "--sampler=fast"]
TRAIN = ["train", f"--input={LAKE}/documents", f"--output={LAKE}/model", "--overwrite", *MODEL]
SAVED, RESUMED = r"Saved a snapshot after iteration (\d+)", r"Resuming after iteration (\d+)"
MEGABYTE = 2**20


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    def spelled(word):
        return "zq" + "".join("bcdfghklmn"[int(digit)] for digit in str(word))

    drawn = drawn_documents(documents=1000, topics=8, words=500, length=60)
    texts = [" ".join(map(spelled, words)) for words in drawn]
    folder, table = tmp_path_factory.mktemp("documents"), pa.table({"text": texts})
    table = table.append_column("id", pa.array(range(len(texts))))
    pq.write_table(table[:600], folder / "a.parquet")
    pq.write_table(table[600:], folder / "b.parquet")
    return folder


def installed(folder, requirement):
    """A new environment's bin folder."""
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "-q", "-p", folder, requirement], check=True)
    return folder / "bin"


def train_with(bin, documents, *flags, **variables):
    """The installed command's model and what it printed."""
    temporary = bin.parent / ("too long for a socket " * 6)
    temporary.mkdir()
    variables = {"PATH": str(bin), "TMPDIR": str(temporary)} | variables
    command = [bin / "lda-spark", "train", "--input", documents, "--output", "model", *MODEL]
    command += flags
    run = subprocess.run(command, cwd=bin.parent, env=variables, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return bin.parent / "model", run


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory, documents):
    [wheel] = (ROOT / "dist").glob("*.whl")
    bin = installed(tmp_path_factory.mktemp("wheel"), f"lda-spark[spark] @ {wheel.as_uri()}")
    java = {"PATH": f"{bin}:{os.environ['PATH']}", "JAVA_HOME": os.environ.get("JAVA_HOME", "")}
    return train_with(bin, documents, f"--iterations={ITERATIONS}", "--engine=spark", **java)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory, documents):
    """With neither Java nor pyspark."""
    bin = installed(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")
    return train_with(bin, documents, "--iterations=20")


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_an_installed_command_trains_and_spark_keeps_quiet(request, source):
    model, run = request.getfixturevalue(source)
    assert len(load_model(model).topics) == 8
    assert run.stdout.count("zq") >= 8
    assert not [
        word for word in ("WARN", "FutureWarning", "log level", "pyspark") if word in run.stderr
    ]


def test_installing_leaves_a_clusters_own_pyspark_alone(from_git):
    packages = {path.name for path in from_git[0].parent.glob("lib/*/site-packages/*")}
    assert "lda_spark" in packages and "pyspark" not in packages


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, documents, from_git):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    shutil.copytree(documents, cluster.lake / "documents")
    shutil.copytree(from_git[0], cluster.lake / "model")
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()
        for folder in (cluster.scratch, cluster.home / "environment"):
            shutil.rmtree(folder, ignore_errors=True)
        for archive in cluster.home.glob("worker-*/*/*/environment*"):
            shutil.rmtree(archive) if archive.is_dir() else archive.unlink()


@pytest.fixture
def train(cluster):
    """Submits the one training, which no test leaves running."""
    drivers = []

    def submit(*flags, **options):
        drivers.append(cluster.submit(*TRAIN, f"--iterations={ITERATIONS}", *flags, **options))
        return drivers[-1]

    yield submit
    for driver in drivers:
        driver.kill()
    wait_for(lambda: not cluster.executors(), "the executors to end")


def next_snapshot(driver):
    earlier = len(driver.numbers(SAVED))
    return driver.wait_for(lambda: driver.numbers(SAVED)[earlier:], "another snapshot")[-1]


def whole_snapshots(cluster):
    states = (cluster.lake / "model").glob("_lda_spark/snapshots/*/*/state.npz")
    return sorted(int(state.parent.name.partition("-")[0]) for state in states)


def assert_is_the_model(folder, expected):
    assert load_model(folder).model_id == load_model(expected).model_id


def test_an_archive_without_an_interpreter_starts_the_nodes_own(cluster, tmp_path):
    shutil.copytree(cluster.home / "environment/bin", tmp_path / "bin")
    (tmp_path / "packages").symlink_to(cluster.home / "environment/packages")
    script = "import sys, lda_spark; print(sys.base_prefix); print(lda_spark.__path__[0])"
    options = {"env": {"PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin"}, "cwd": "/", "text": True}
    found = subprocess.check_output([tmp_path / "bin/python", "-c", script], **options)
    assert found.splitlines() == [sys.base_prefix, str(tmp_path / "packages/lda_spark")]


def test_a_run_outlives_a_python_worker_and_an_executor(cluster, train, from_git):
    driver = train("--partitions=2", "--snapshot-seconds=1", ship_archive=True)
    next_snapshot(driver)
    assert len(cluster.executors()) == 2
    for worker in cluster.python_workers():
        packages = Path(worker.environ()["PYTHONPATH"].partition(":")[0])
        assert packages.match("worker-*/app-*/*/environment/packages")
        assert Path(worker.exe()).match("environment*/interpreter/bin/python3.15")
    listening = [c for process in cluster.processes() for c in process.net_connections()]
    addresses = {c.laddr.ip.removeprefix("::ffff:") for c in listening if c.status == "LISTEN"}
    assert addresses and all(ipaddress.ip_address(ip).is_loopback for ip in addresses)

    # Spark replaces an idle worker without a word, so first a task is made to wait for one.
    workers = cluster.python_workers()
    for worker in workers:
        worker.suspend()
    time.sleep(3)
    kill(*workers)
    driver.wait_for(lambda: "Lost task" in driver.log, "a task's failure")
    next_snapshot(driver)

    executor = cluster.executors()[0]
    kill(executor, *executor.children(recursive=True))
    driver.wait_for(lambda: driver.numbers(RESUMED), "going back to a snapshot")
    assert "state was lost" in driver.log
    next_snapshot(driver)

    driver.kill()  # while sampling: the next snapshot is a second away
    assert_is_the_model(cluster.lake / "model", from_git[0])


def test_it_resumes_on_one_executor_and_is_killed_during_a_snapshot(cluster, train, from_git):
    last = whole_snapshots(cluster)[-1]
    driver = train("--partitions=3", "--snapshot-seconds=0", executors=1)
    next_snapshot(driver)
    assert driver.numbers(RESUMED) == [last]

    def half_written():
        with suppress(FileNotFoundError):
            return list(
                (cluster.lake / "model").glob("_lda_spark/snap*/*/*/assign*/_temporary/*/*")
            )

    driver.wait_for(half_written, "a snapshot's start", pause=0.002)
    driver.kill()
    begun = list((cluster.lake / "model").glob("_lda_spark/snapshots/*/*"))
    assert len(begun) > len(whole_snapshots(cluster)) > 0
    assert_is_the_model(cluster.lake / "model", from_git[0])


def live_heap(jvm):
    jcmd = Path(jvm.exe()).with_name("jcmd")
    census = subprocess.check_output([jcmd, str(jvm.pid), "GC.class_histogram"], text=True)
    return int(census.split()[-1])


def footprint(cluster, driver):
    """In bytes."""
    jvms, [python] = [driver.process, *cluster.executors()], python_driver(driver)
    python.suspend()
    live_heap(driver.process)  # A collection, after which Spark's cleaner has its turn.
    time.sleep(3)
    disk = 0
    for folder in (cluster.scratch, cluster.lake):
        for file in (Path(top, name) for top, _, names in os.walk(folder) for name in names):
            with suppress(FileNotFoundError):
                disk += max(4096, file.stat().st_size)
    sizes = {
        "disk": disk,
        "driver's heap": live_heap(jvms[0]),
        "executor's heap": max(map(live_heap, jvms[1:])),
        "driver's Python": python.memory_info().rss,
        "Python worker": max(worker.memory_info().rss for worker in cluster.python_workers()),
    }
    python.resume()
    return sizes


def python_driver(driver):
    return running(driver.process.children(), str(ROOT / "jobs/topic_model.py"))


def test_a_thousand_iterations_stay_flat_and_it_is_killed_while_publishing(
    cluster, train, from_git
):
    model, last = cluster.lake / "model", whole_snapshots(cluster)[-1]
    old_files = set(os.listdir(model / "doc_topics"))
    driver = train("--partitions=2", "--snapshot-seconds=1")

    def footprint_after(iteration):
        driver.wait_for(lambda: max(driver.numbers(SAVED), default=0) > iteration, iteration)
        return footprint(cluster, driver)

    early, late = footprint_after(last + 100), footprint_after(last + 1100)
    print("Bytes early and late:", early, late)
    growth = {name: late[name] - early[name] for name in early}
    assert growth.pop("disk") < MEGABYTE
    assert max(growth.values()) < 10 * MEGABYTE, growth
    assert driver.numbers(RESUMED) == [last]
    assert "WARN MapPartitionsRDD" not in driver.log

    [python] = python_driver(driver)
    driver.wait_for(lambda: list(model.glob("_lda_spark/staging/*/topics")), "the last tables")
    moved_in = lambda: set(os.listdir(model / "doc_topics")) - old_files  # noqa: E731
    driver.wait_for(moved_in, "publishing", pause=0.002)
    python.kill()
    driver.kill()
    assert_is_the_model(model, from_git[0])


def rows(folder, table):
    """As any reader of Parquet finds them."""
    found = pq.read_table(folder / table)
    found = found.drop_columns("seconds") if table == "history" else found
    return (found.sort_by("id") if table == "doc_topics" else found).to_pylist()


def test_it_ends_with_the_tables_of_an_undisturbed_run(cluster, train, from_wheel):
    model, undisturbed, last = cluster.lake / "model", from_wheel[0], whole_snapshots(cluster)[-1]
    driver = train(executors=1)  # without --partitions, so on the driver's threads
    assert driver.status() == 0, driver.log
    assert driver.numbers(RESUMED) == [last]
    tables = {path.name for path in undisturbed.iterdir()}
    assert {path.name for path in model.glob("[!.]*")} == tables
    for table in tables - {"manifest.json"}:
        assert rows(model, table) == rows(undisturbed, table), table


def test_a_failed_write_loses_nothing(cluster, train):
    model = cluster.lake / "model"
    before = {file: file.read_bytes() for file in model.rglob("*") if file.is_file()}
    driver = train("--iterations=5", properties="local")
    [marker] = driver.wait_for(lambda: list(model.glob("_lda_spark/staging/*/started")), "staging")
    marker.with_name("vocabulary").touch()  # a file where a table's folder must go
    assert driver.status() == 1
    assert "lda-spark: viewfs://test/lake/model/" in driver.log and "Traceback" not in driver.log
    assert {file: file.read_bytes() for file in model.rglob("*") if file.is_file()} == before


def test_a_folder_that_only_the_driver_sees_is_refused(train):
    # Each process has a folder of its own under this name.
    driver = train("--output=/proc/self/cwd/model", executors=1)
    assert driver.status() == 2
    assert "which the executors don't see" in driver.log
