"""What the driver and the executors have, held against what a run needs."""

from dataclasses import dataclass
from typing import Any

from pyspark.sql import SparkSession

from lda_spark.machine import memory_bytes
from lda_spark.training.memory import MemoryNeeds, require_memory

_JVM = 1_000_000_000
"""What a local Spark needs beside the Python processes, with its shards on disk."""


@dataclass(frozen=True)
class Resources:
    """Sizes are in bytes, and 0 where there is no limit that we can know."""

    is_local: bool
    slots: int
    result_size: int
    python_per_task: int

    @staticmethod
    def of(spark: SparkSession) -> Resources:
        context: Any = spark.sparkContext
        conf = context._jsc.getConf()
        is_local = context.master.partition("[")[0] == "local"
        python = conf.getSizeAsMb("spark.executor.pyspark.memory", "0") << 20
        return Resources(
            is_local,
            context.defaultParallelism,
            conf.getSizeAsBytes("spark.driver.maxResultSize", "1g"),
            python // conf.getInt("spark.executor.cores", 1),
        )

    def require(self, needs: MemoryNeeds, partitions: int | None) -> None:
        workers = min(self.slots, partitions or 0) if self.is_local else 0
        on_this_machine = needs.driver + workers * needs.worker + _JVM
        on_this_machine += 0 if partitions else 8 * needs.shards
        require_memory(on_this_machine, memory_bytes(), "This machine", "Use one with more memory")
        if partitions and self.result_size:
            remedy = "Raise spark.driver.maxResultSize"
            require_memory(needs.message, self.result_size, "An iteration's result", remedy)
        if partitions and self.python_per_task:
            remedy = "Raise spark.executor.pyspark.memory or --partitions"
            require_memory(needs.worker, self.python_per_task, "Each Python worker", remedy)
