"""Telling a store's failure from the other ways in which a Spark job fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pyspark.errors import PySparkException

from lda_spark.credentials import without_credentials
from lda_spark.store.locations import Location

SPARK_ERRORS: tuple[type[Exception], ...] = (PySparkException,)
with suppress(ImportError):  # Spark Connect's client comes without py4j.
    from py4j.protocol import Py4JJavaError

    SPARK_ERRORS += (Py4JJavaError,)

_STORE_FAILURE = re.compile(
    r"^(?:Caused by)?: (?:java\.io|java\.nio\.file|org\.apache\.hadoop)\.[\w.$]+: (.+)$",
    re.MULTILINE,
)


@contextmanager
def explain_write_errors(target: Location) -> Iterator[None]:
    """Turn a job's failure into an `OSError` when the file system is to blame."""
    try:
        yield
    except SPARK_ERRORS as error:
        if causes := _STORE_FAILURE.findall(str(error)):
            raise OSError(f"Writing {target} failed: {without_credentials(causes[-1])}") from None
        raise
