"""Starting the JVM of a Spark that we launch, without its greetings."""

import os
import re
import shutil
import sys
import threading
from typing import IO

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from lda_spark.credentials import without_credentials
from lda_spark.errors import UserError

# No setting turns these off.
_GREETINGS = re.compile(
    "WARNING: Using incubator modules|Setting default log level|To adjust logging level"
)


def start_jvm(conf: SparkConf) -> None:
    """Unless this process already has one."""
    if SparkContext._gateway is not None:
        return
    _require_java()
    reading, writing = os.pipe()
    relay = threading.Thread(
        target=_relay, args=[os.fdopen(reading, errors="replace")], daemon=True
    )
    relay.start()
    try:
        try:
            # Its scratch files hold the corpus's words. Hadoop sets the modes of results itself.
            gateway = launch_gateway(conf, {"stderr": writing, "umask": 0o077})
        finally:
            os.close(writing)
    except PySparkRuntimeError:
        relay.join(timeout=2)
        master = without_credentials(conf.get("spark.master") or "")
        raise UserError(
            f"Spark didn't start on {master}. Check --master, and that Java is version 17 or 21."
        ) from None
    SparkContext._ensure_initialized(gateway=gateway)


def _relay(lines: IO[str]) -> None:
    with lines:
        for line in lines:
            if not _GREETINGS.match(line):
                sys.stderr.write(without_credentials(line))


def _require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise UserError(f"Spark needs Java 17 or 21, and there is no java {where}. Install a JDK.")
