"""Real servers that the tests start on loopback: Spark Connect, and one that speaks S3."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import psutil

_PATIENCE = 300


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _serving(command, port, folder, variables):
    log = folder / "server.log"
    with log.open("w") as file:
        options = {"cwd": folder, "env": os.environ | variables, "stdout": file, "stderr": file}
        server = psutil.Popen(command, stdin=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not _answers(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield server
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def connect_server(folder, memory="1g"):
    """The server that ships in pyspark, with two cores. Gives its address and its process."""
    home, port = Path(find_spec("pyspark").origin).parent, free_port()
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.driver.memory": memory,
        "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "spark.local.dir": folder,
        "spark.sql.shuffle.partitions": 4,
        "spark.ui.enabled": "false",
    }
    command = [home / "bin/spark-submit", "--master", "local[2,4]"]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    variables = {
        "SPARK_HOME": home,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    with _serving([*command, "spark-internal"], port, folder, variables) as server:
        yield f"sc://127.0.0.1:{port}", server


def s3_variables(port):
    """All that an S3 client could look up elsewhere, so that it asks no other host."""
    return {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextmanager
def s3_server(folder, port, bucket="lake"):
    """moto, with one empty bucket. Its clients need `s3_variables(port)`."""
    import boto3

    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    variables = s3_variables(port)
    with _serving(command, port, folder, variables):
        client = boto3.client(
            "s3",
            region_name=variables["AWS_REGION"],
            endpoint_url=variables["AWS_ENDPOINT_URL"],
            aws_access_key_id=variables["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=variables["AWS_SECRET_ACCESS_KEY"],
        )
        client.create_bucket(Bucket=bucket)
        yield f"s3://{bucket}"
