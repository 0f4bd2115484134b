"""Starting a classic SparkSession for a command."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.jvm import start_jvm
from lda_spark.errors import UserError
from lda_spark.machine import cores, memory_bytes

# What makes an iteration cheap, and then what makes a laptop's Spark start fast and keep quiet.
_TUNED = {
    "spark.buffer.size": str(2**20),
    "spark.rdd.compress": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
}
_LOCAL = {
    "spark.python.unix.domain.socket.enabled": "true",
    "spark.python.daemon.module": "lda_spark.engines.spark.daemon",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.ui.retainedJobs": "20",
    "spark.ui.retainedStages": "20",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.broadcast.compress": "false",
    "spark.broadcast.checksum": "false",
    "spark.locality.wait": "0",
}
_LOG_SETTINGS = os.path.join(os.path.dirname(__file__), "log4j2.properties")
_TASK_ATTEMPTS = 4
# A socket's path has at most 104 bytes, of which Spark's file name takes 43 and our folder 17.
_LONGEST_SOCKET_PARENT = 40


@contextmanager
def spark_session(master: str | None = None) -> Iterator[SparkSession]:
    """A new classic session, which is stopped afterwards."""
    with ExitStack() as cleanup:
        if "PYSPARK_GATEWAY_PORT" in os.environ:
            spark = _submitted(master)
        else:
            spark = _launched(master, cleanup.enter_context(_socket_folder()))
        cleanup.callback(spark.stop)
        yield spark


def _submitted(master: str | None) -> SparkSession:
    """Under spark-submit the master and the settings are the user's."""
    builder = SparkSession.builder
    return (builder.master(master) if master else builder).getOrCreate()


def _launched(master: str | None, socket_folder: str) -> SparkSession:
    master = master or f"local[{cores()}]"
    # A plain local master gives up when one Python worker dies.
    master = re.sub(r"^local\[([\d*]+)]$", rf"local[\1,{_TASK_ATTEMPTS}]", master)
    settings = {"spark.app.name": "lda-spark", "spark.master": master, **_TUNED}
    options = [f'-Dlog4j2.configurationFile="{_LOG_SETTINGS}"']
    if master.startswith("local"):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings |= _LOCAL
        settings["spark.python.unix.domain.socket.dir"] = socket_folder
        options.append(f'-Djava.io.tmpdir="{tempfile.gettempdir()}"')
        settings["spark.sql.shuffle.partitions"] = str(2 * cores())
        settings["spark.driver.memory"] = f"{max(1024, memory_bytes() // 2 >> 20)}m"
        # The heap may grow to half of the machine, but starts small and grows only for live data.
        options += ["-XX:+UseSerialGC", "-Xms512m", "-Xmn256m"]
    settings["spark.driver.extraJavaOptions"] = " ".join(options)
    conf = SparkConf().setAll(list(settings.items()))
    start_jvm(conf)
    try:
        return SparkSession(SparkContext(conf=conf))
    except Py4JJavaError as error:
        problem = f"Spark didn't start on {master}: {error.java_exception.getMessage()}"
        raise UserError(without_credentials(problem)) from None


def _socket_folder() -> tempfile.TemporaryDirectory[str]:
    """Private, since Spark asks no password on its Unix sockets."""
    fits = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_PARENT or os.name == "nt"
    return tempfile.TemporaryDirectory(prefix="sockets-", dir=None if fits else "/tmp")
