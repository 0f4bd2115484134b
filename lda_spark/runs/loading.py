"""Opening a saved model."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lda_spark.errors import UserError, importing_spark
from lda_spark.store.finished import Finished, open_model
from lda_spark.store.locations import LocalLocation, Location, local_path
from lda_spark.store.pointers import read_pointer

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lda_spark.model.model import Model


@contextmanager
def located(
    path: str, spark: SparkSession | None = None, master: str | None = None
) -> Iterator[Location]:
    """Without a session, a local path starts no JVM."""
    local, spark = local_path(path), spark or _running_session()
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if spark is None and local is not None and (not is_submitted or path.startswith("file:")):
        yield LocalLocation(local)
        return
    with importing_spark():
        from lda_spark.engines.spark.hadoop import locate
        from lda_spark.engines.spark.session import spark_session

    if spark is not None:
        yield locate(path, spark)
    else:
        with spark_session(master) as started:
            yield locate(path, started)


@contextmanager
def model_folder(
    path: str, spark: SparkSession | None = None, master: str | None = None, flag: str = "--model"
) -> Iterator[Finished]:
    """The model at the path, or the one that a pointer file there names."""
    with ExitStack() as sessions:
        location = sessions.enter_context(located(path, spark, master))
        pointer = None if location.is_folder() else read_pointer(location)
        if pointer is None:
            yield open_model(location, flag)
            return
        if ":/" in pointer.model:
            target = sessions.enter_context(located(pointer.model, spark, master))
        else:
            target = location.parent / pointer.model
        folder = open_model(target, f"{flag} (by way of {location})")
        if folder.manifest["model_id"] != pointer.model_id:
            raise UserError(
                f"{flag}: {target} was overwritten after it was published as {location}. "
                "To use the new model, publish it."
            )
        yield folder


def _running_session() -> SparkSession | None:
    """So that a path means what it meant to `train` in this process."""
    pyspark = sys.modules.get("pyspark.sql")
    session = pyspark.SparkSession.getActiveSession() if pyspark else None
    return session if hasattr(session, "_jsparkSession") else None


def load_model(path: str | os.PathLike[str] | Model, spark: SparkSession | None = None) -> Model:
    """The model in a folder, or named by a pointer file. A local one needs no Spark."""
    from lda_spark.model.model import Model
    from lda_spark.store.model_folder import read_model

    if isinstance(path, Model):
        return path
    with model_folder(os.fspath(path), spark) as folder:
        return read_model(folder)
