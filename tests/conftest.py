import os
import uuid

import pytest

from tests.servers import connect_server, free_port, s3_server, s3_variables
lazy from lda_spark.engines.spark.connect import remote_session
lazy from lda_spark.engines.spark.session import spark_session

# Before any JVM starts, since its Python workers inherit them.
S3_PORT = free_port()
os.environ.update(s3_variables(S3_PORT))


@pytest.fixture(scope="session")
def spark():
    with spark_session("local[2,4]") as session:
        yield session


@pytest.fixture(scope="session")
def remote(tmp_path_factory):
    """The address of a Spark Connect server."""
    with connect_server(tmp_path_factory.mktemp("connect")) as (address, _):
        yield address


@pytest.fixture
def connect(remote):
    """For one test, since pyspark can't use a classic session beside it."""
    with remote_session(remote) as session:
        yield session


@pytest.fixture(scope="session")
def bucket(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3"), S3_PORT) as uri:
        yield uri


@pytest.fixture
def s3(bucket):
    """A new prefix, as an s3:// address."""
    return f"{bucket}/{uuid.uuid4().hex}"
