"""The engine on Spark Connect, where all is a DataFrame and the client reaches files by itself."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

import grpc
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.engine import SparkEngine
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.shipping import Shipper
from lda_spark.errors import UserError
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Resources
from lda_spark.store.addresses import locate_without_spark
from lda_spark.store.locations import Location
lazy from lda_spark.engines.spark.frame_shards import FrameShards
lazy from lda_spark.protocols.shards import Shards

_MOST_SLOTS = 1_000_000
_PATIENCE = 20
_CONNECT_MODE = "SPARK_CONNECT_MODE_ENABLED"


class ConnectEngine(SparkEngine):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__(spark, Shipper())

    @cached_property
    def resources(self) -> Resources:
        # A range is cut into a partition for each of the cluster's cores.
        partitions = self.spark.range(_MOST_SLOTS).select(F.spark_partition_id().alias("number"))
        [(last,)] = partitions.agg(F.max("number")).collect()
        return Resources(last + 1, is_local=False, has_executors=True)

    def locate(self, path: str) -> Location:
        if location := locate_without_spark(path):
            return location
        raise UserError(
            f"{without_credentials(path)} can't be reached from a Spark Connect client, which has "
            "no Hadoop. Use s3://, gs://, abfs:// or a folder that the cluster shares."
        )

    def shards(self, bags: Batches[Bags], word_cells: Array, count: int) -> Shards:
        return FrameShards(self, bags, word_cells, count)


@contextmanager
def remote_session(address: str) -> Iterator[SparkSession]:
    """A new session on the server, which is closed afterwards."""
    with ExitStack() as cleanup:
        # pyspark sets this for good, and would then refuse the process a classic session.
        if _CONNECT_MODE not in os.environ:
            cleanup.callback(os.environ.pop, _CONNECT_MODE, None)
        spark = _connected(address)
        cleanup.callback(spark.stop)
        yield spark


def _connected(address: str) -> SparkSession:
    shown = without_credentials(address)
    try:
        spark = SparkSession.builder.remote(address).create()
    except SPARK_ERRORS as error:
        raise UserError(f"--remote: {shown} is no address such as sc://host:15002.") from error
    try:
        # The client would try for ten minutes before it said a word.
        grpc.channel_ready_future(spark.client._channel).result(_PATIENCE)
    except grpc.FutureTimeoutError:
        spark.release_session_on_close = False  # type: ignore[attr-defined]
        spark.stop()
        raise UserError(f"--remote: no Spark Connect server answers at {shown}.") from None
    return spark
