"""A standalone master with two workers on loopback, and jobs submitted to it."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyspark

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
LAKE = "viewfs://test/lake"

_QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
_PROGRAMS = "bash cat chmod dirname env getconf gzip id java ls ps readlink rm setsid sh tar uname"
_PATIENCE = 500


def wait_for(find, what, pause=0.05, check=lambda: None):
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        check()
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)
    return found


class Program:
    def __init__(self, command, log, **options):
        self._log = log
        with log.open("w") as file:
            self.process = psutil.Popen(command, stdout=file, stderr=file, **options)

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def wait_for(self, find, what, pause=0.05):
        def check():
            assert self.process.poll() is None, f"It ended before {what}:\n{self.log[-6000:]}"

        return wait_for(find, what, pause, check)

    def numbers(self, pattern):
        return list(map(int, re.findall(pattern, self.log)))

    def status(self):
        return self.process.wait(_PATIENCE)

    def kill(self):
        if self.process.poll() is None:
            kill(*self.family())
            self.process.wait()


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def running(processes, *words):
    """Those whose command line has all the words."""
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if set(words) <= set(process.cmdline()):
                found.append(process)
    return found


def programs_but_python(folder):
    """A folder for PATH, with what Spark's scripts call."""
    folder.mkdir()
    for name in _PROGRAMS.split():
        if program := shutil.which(name):
            (folder / name).symlink_to(program)
    return folder


class Cluster:
    """`LAKE` is the folder `lake`. No process has a Python on its PATH, or sees the checkout."""

    def __init__(self, home):
        self.home, self.lake, self.scratch = home, home / "lake", home / "scratch"
        self.programs = []
        for folder in (self.lake, self.scratch, home / "environment", home / "conf"):
            folder.mkdir()
        (home / "dist").symlink_to(ROOT / "dist")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._jvm_options = f"{_QUICK_JVM} -Djava.io.tmpdir={self.scratch}"
        self._master = f"spark://127.0.0.1:{self._port}"
        self._variables = {
            "PATH": str(programs_but_python(home / "bin")),
            "HOME": str(home),
            "TMPDIR": str(self.scratch),
            "JAVA_HOME": os.environ.get("JAVA_HOME", ""),
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_CONF_DIR": str(home / "conf"),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": str(self.scratch),
            "SPARK_DAEMON_JAVA_OPTS": f"{self._jvm_options} -Dspark.master.rest.enabled=false",
        }

    def start(self):
        master = self._daemon("master", "master.Master", "--port", str(self._port))
        unpack = ["tar", "-xzf", "dist/environment.tar.gz", "-C", "environment"]
        subprocess.run(unpack, cwd=self.home, check=True)
        master.wait_for(lambda: "ALIVE" in master.log, "the master's start")
        for name in ("worker-1", "worker-2"):
            size = ["--cores", "1", "--memory", "1g", "--work-dir", name]
            self._daemon(name, "worker.Worker", *size, self._master)
        master.wait_for(lambda: master.log.count("Registering worker") >= 2, "two workers")

    def stop(self):
        for program in reversed(self.programs):
            program.kill()

    def submit(self, *arguments, executors=2, ship_archive=False, properties="standalone"):
        """Unless it is shipped, executors use the driver's unpacked copy, which saves time."""
        settings = {
            "spark.cores.max": executors,
            "spark.executor.cores": 1,
            "spark.executor.memory": "600m",
            "spark.executor.extraJavaOptions": self._jvm_options,
            "spark.driver.memory": "600m",
            "spark.driver.extraJavaOptions": self._jvm_options,
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.shuffle.partitions": 2,
            "spark.hadoop.fs.viewfs.mounttable.test.link./lake": self.lake.as_uri(),
        }
        if properties == "standalone":
            settings["spark.master"] = self._master
        if not ship_archive:
            settings["spark.archives"] = ""
            settings["spark.pyspark.python"] = self.home / "environment/bin/python"
        command = [SPARK_HOME / "bin/spark-submit", "--properties-file"]
        command += [ROOT / f"conf/{properties}.conf"]
        command += [f"--conf={name}={value}" for name, value in settings.items()]
        command += [ROOT / "jobs/topic_model.py", *arguments]
        return self._start(f"driver-{len(self.programs)}", command)

    def processes(self):
        alive = (program for program in self.programs if program.process.poll() is None)
        return [process for program in alive for process in program.family()]

    def executors(self):
        return running(self.processes(), "org.apache.spark.executor.CoarseGrainedExecutorBackend")

    def python_workers(self):
        """The daemons' children, which run the tasks."""
        pythons = running(self.processes(), "pyspark.daemon")
        return [python for python in pythons if python.parent() in pythons]

    def _daemon(self, name, main_class, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{main_class}"]
        return self._start(name, [*command, "--host", "127.0.0.1", "--webui-port", "0", *arguments])

    def _start(self, name, command):
        log = self.home / f"{name}.log"
        self.programs.append(Program(command, log, cwd=self.home, env=self._variables))
        return self.programs[-1]
