"""What the commands that read documents share."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from lda_spark.errors import importing_spark
from lda_spark.settings.commands import SessionSettings
from lda_spark.settings.groups import Groups
from lda_spark.settings.source import ColumnSettings, SourceSettings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Values = Mapping[str, Any]


@contextmanager
def session(values: Values) -> Iterator[SparkSession]:
    with importing_spark():
        from lda_spark.engines.spark.session import spark_session
    loading = threading.Thread(target=_load_libraries)
    loading.start()
    try:
        with spark_session(SessionSettings.pick(values).master) as spark:
            loading.join()
            yield spark
    finally:
        loading.join()  # An import that runs into the interpreter's exit prints a traceback.


def _load_libraries() -> None:
    """A second's work, done while the JVM starts."""
    import pandas  # noqa: F401

    from lda_spark.sampling.counts import Counts, add_counts

    add_counts([Counts.empty(1)], 1)


@contextmanager
def input_documents(values: Values) -> Iterator[DataFrame]:
    with session(values) as spark:
        from lda_spark.engines.spark.sources import read_source

        yield read_source(spark, SourceSettings.pick(values), ColumnSettings.pick(values))


def share(values: Values, groups: Groups) -> dict[str, Any]:
    """The values that belong to these groups."""
    return {
        name: value for name, value in values.items() if any(name in g.model_fields for g in groups)
    }
