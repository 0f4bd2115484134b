"""Opening a saved model."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lda_spark.store.finished import Finished, open_model
from lda_spark.store.locations import LocalLocation, Location, local_path

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lda_spark.model.model import Model


@contextmanager
def located(
    path: str, spark: SparkSession | None = None, master: str | None = None
) -> Iterator[Location]:
    """Without a session, a local path starts no JVM."""
    local = local_path(path)
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if spark is None and local is not None and (not is_submitted or path.startswith("file:")):
        yield LocalLocation(local)
        return
    from lda_spark.cluster.hadoop import locate
    from lda_spark.cluster.session import spark_session

    if spark is not None:
        yield locate(path, spark)
    else:
        with spark_session(master) as started:
            yield locate(path, started)


@contextmanager
def model_folder(
    path: str, spark: SparkSession | None = None, master: str | None = None
) -> Iterator[Finished]:
    with located(path, spark, master) as location:
        yield open_model(location)


def load_model(path: str | os.PathLike[str] | Model, spark: SparkSession | None = None) -> Model:
    """The model in a folder. A local one needs no Spark."""
    from lda_spark.model.model import Model
    from lda_spark.store.model_folder import read_model

    if isinstance(path, Model):
        return path
    with model_folder(os.fspath(path), spark) as folder:
        return read_model(folder)
