"""The SparkSession of a command."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pyspark
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from lda_spark.errors import UserError
from lda_spark.machine import cores, memory_bytes

# What makes an iteration cheap, and then what makes a laptop's Spark start fast and keep quiet.
_TUNED = {
    "spark.buffer.size": str(2**20),
    "spark.rdd.compress": "false",
    "spark.python.unix.domain.socket.enabled": "true",
}
_LOCAL = {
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


@contextmanager
def spark_session(master: str | None = None) -> Iterator[SparkSession]:
    """The running session if there is one, else a new one that is stopped afterwards."""
    # Of pandas we use nothing, though `mapInArrow` wants it installed.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    running = SparkSession.getActiveSession()
    if running is not None:
        yield running
        return
    spark = _submitted(master) if "PYSPARK_GATEWAY_PORT" in os.environ else _launched(master)
    try:
        yield spark
    finally:
        spark.stop()


def _submitted(master: str | None) -> SparkSession:
    """Under spark-submit the master and the settings are the user's."""
    builder = SparkSession.builder
    return (builder.master(master) if master else builder).getOrCreate()


def _launched(master: str | None) -> SparkSession:
    if "SPARK_REMOTE" in os.environ or (master or "").startswith("sc://"):
        return SparkSession.builder.remote(master or os.environ["SPARK_REMOTE"]).getOrCreate()
    _require_java()
    master = master or f"local[{cores()},{_TASK_ATTEMPTS}]"
    settings = {"spark.app.name": "lda-spark", "spark.master": master, **_TUNED}
    options = [f'-Dlog4j2.configurationFile="{_LOG_SETTINGS}"']
    if master.startswith("local"):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings |= _LOCAL
        settings["spark.sql.shuffle.partitions"] = str(2 * cores())
        settings["spark.driver.memory"] = f"{max(1024, memory_bytes() // 2 >> 20)}m"
        # The heap may grow to half of the machine, but starts small and grows only for live data.
        options += ["-XX:+UseSerialGC", "-Xms512m", "-Xmn256m", "-XX:TieredStopAtLevel=1"]
    settings["spark.driver.extraJavaOptions"] = " ".join(options)
    try:
        context = SparkContext(conf=SparkConf().setAll(list(settings.items())))
    except pyspark.errors.PySparkRuntimeError:
        raise UserError(
            f"Spark didn't start on {master}. Check --master, and that Java is version 17 or 21."
        ) from None
    return SparkSession(context)


def _require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise UserError(f"Spark needs Java 17 or 21, and there is no java {where}. Install a JDK.")
