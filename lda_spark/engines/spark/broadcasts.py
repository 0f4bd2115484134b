"""Releasing the broadcasts that pyspark makes by itself, of any function over 1 MB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyspark.sql import SparkSession

from lda_spark.engines.spark.session import require_classic


class _Remembering(set[Any]):
    """In place of the set in which pyspark notes the broadcasts of the function that it pickles."""

    def __init__(self) -> None:
        self.ever: set[Any] = set()

    def add(self, broadcast: Any) -> None:
        super().add(broadcast)
        self.ever.add(broadcast)
        self.ever = {known for known in self.ever if os.path.exists(known._path)}


@contextmanager
def releasing_broadcasts(spark: SparkSession) -> Iterator[None]:
    """Destroy those that this thread makes and uses inside. No lazy result may leave the `with`."""
    require_classic(spark)
    context: Any = spark.sparkContext
    of_this_thread = context._pickled_broadcast_vars
    earlier = set(os.listdir(context._temp_dir))
    outer, used = of_this_thread._registry, _Remembering()
    of_this_thread._registry = used
    try:
        yield
    finally:
        of_this_thread._registry = outer
        for broadcast in used.ever:
            # Each has a file on the driver until it is destroyed.
            if os.path.exists(broadcast._path) and os.path.basename(broadcast._path) not in earlier:
                broadcast.destroy()
