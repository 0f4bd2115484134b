"""The engine on a classic session, which has broadcasts, RDDs and Hadoop's file systems."""

from typing import Any

from pyspark import SparkFiles
from pyspark.sql import SparkSession

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.spark.engine import SparkEngine
from lda_spark.engines.spark.hadoop import locate
from lda_spark.engines.spark.shipping import Shipper
from lda_spark.errors import UserError
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Resources
from lda_spark.store.addresses import is_object_store
from lda_spark.store.locations import Location
from lda_spark.store.object_stores import ObjectLocation
lazy from lda_spark.engines.spark.rdd_shards import RddShards
lazy from lda_spark.protocols.shards import Shards

_NO_CONNECTOR = ("UnsupportedFileSystemException", "ClassNotFoundException")

_RESERVED_MEGABYTES, _LEAST_MEGABYTES = 2048, 2560
"""Of a Python worker's address space, which is what Spark limits. Arrow and LLVM reserve far more
than they use, and fail to load without it."""


class ClassicEngine(SparkEngine):
    def __init__(self, spark: SparkSession) -> None:
        context: Any = spark.sparkContext
        super().__init__(spark, Shipper(context.broadcast))
        conf = context._jsc.getConf()
        self._result_size = conf.getSizeAsBytes("spark.driver.maxResultSize", "1g")
        self._python_megabytes = conf.getSizeAsMb("spark.executor.pyspark.memory", "0m")
        self._cores = conf.getInt("spark.executor.cores", 1)

    @property
    def files(self) -> str:
        """The driver's folder for what --files ships."""
        return SparkFiles.getRootDirectory()

    @property
    def resources(self) -> Resources:
        """Asked anew each time, since executors come and go."""
        context = self.spark.sparkContext
        is_local = str(context.master).partition("[")[0] == "local"
        return Resources(
            context.defaultParallelism,
            is_local,
            has_executors=True,
            result_size=self._result_size,
            python_per_task=self._python_per_task(),
        )

    def _python_per_task(self) -> int:
        if not self._python_megabytes:
            return 0
        each: int = self._python_megabytes // self._cores
        if each < _LEAST_MEGABYTES:
            raise UserError(
                f"spark.executor.pyspark.memory limits each Python worker to {each:,} MB of "
                f"address space, and the libraries need {_LEAST_MEGABYTES:,} MB, though they use "
                f"little of it. Set it to {_LEAST_MEGABYTES * self._cores}m or more, or unset it "
                "and give Python its room with spark.executor.memoryOverhead."
            )
        return (each - _RESERVED_MEGABYTES) << 20

    def locate(self, path: str) -> Location:
        """Through Hadoop where it has a connector, since that has the cluster's credentials."""
        try:
            return locate(path, self.spark)
        except OSError as error:
            lacks_connector = any(cause in str(error) for cause in _NO_CONNECTOR)
            if is_object_store(path) and lacks_connector:
                return ObjectLocation(path)
            raise

    def shards(self, bags: Batches[Bags], word_cells: Array, count: int) -> Shards:
        return RddShards(self, bags, word_cells, count)
