"""Choosing a call's engine. Spark is started only when it is needed, and stopped afterwards."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any
lazy from collections.abc import Sequence

from lda_spark.credentials import without_credentials
from lda_spark.errors import NeedsSparkError, UserError, importing_spark
from lda_spark.machine import memory_bytes
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.store.addresses import locate_without_spark
from lda_spark.store.locations import LocalLocation, Location
lazy from lda_spark.engines.embedded.engine import EmbeddedEngine
lazy from lda_spark.engines.embedded.values import like, table_of
lazy from lda_spark.engines.spark.classic import ClassicEngine
lazy from lda_spark.engines.spark.connect import ConnectEngine, remote_session
lazy from lda_spark.engines.spark.engine import SparkEngine
lazy from lda_spark.engines.spark.hadoop import HadoopLocation
lazy from lda_spark.engines.spark.session import spark_session
lazy from lda_spark.formats.source import open_files
lazy from lda_spark.protocols.engine import Engine, Rows

_PROCESS_BYTES, _BYTES_PER_TEXT_BYTE = 600_000_000, 6
"""What the embedded engine takes at its peak, which is while it builds the shards."""


class Engines(ExitStack):
    """`session` is the caller's own SparkSession, if it gave one or a DataFrame of one."""

    def __init__(self, settings: EngineSettings, session: Any = None, partitions: int = 1) -> None:
        super().__init__()
        self._settings, self._is_submitted = settings, "PYSPARK_GATEWAY_PORT" in os.environ
        self._remote = _remote_of(settings)
        self._session = session or (None if self._remote else _running_session())
        self._spark: SparkEngine | None = None
        reasons = {
            "--engine asks for it": settings.engine == "spark",
            "the caller gave a Spark session or DataFrame": session is not None,
            "a Spark Connect server is named": self._remote,
            "--master is given": settings.master,
            "this runs under spark-submit": self._is_submitted,
            "--partitions is above 1": partitions > 1,
        }
        given = (reason for reason, holds in reasons.items() if holds)
        self._why_spark = None if settings.engine == "embedded" else next(given, None)

    def describe(self) -> str:
        """Which engine the rows are on, and why."""
        if self._why_spark:
            kind = "Spark Connect" if self._remote or _is_connect(self._session) else "Spark"
            return f"Engine: {kind}, since {self._why_spark}."
        is_asked_for = self._settings.engine == "embedded"
        why = "--engine asks for it" if is_asked_for else "the work fits this machine"
        return f"Engine: embedded, since {why}."

    def engine(self) -> Engine:
        return self._start_spark(self._why_spark) if self._why_spark else EmbeddedEngine()

    def locate(self, path: str) -> Location:
        """Beside a classic session, a path means what it means to Spark."""
        has_hadoop = not _is_connect(self._session) if self._session else self._is_submitted
        is_for_hadoop = has_hadoop and not self._remote and not path.startswith("file:")
        location = None if is_for_hadoop else locate_without_spark(path)
        why = f"only Hadoop reaches {without_credentials(path)}"
        return location or self._start_spark(why).locate(path)

    def locate_shipped(self, path: str) -> Location:
        """A relative path that Spark's default file system lacks may have come with --files."""
        location = self.locate(path)
        is_relative = ":" not in path and not os.path.isabs(path)
        spark = self._spark
        if is_relative and spark and isinstance(spark, ClassicEngine) and not location.exists():
            # YARN and Kubernetes put them in the working folder.
            shipped = (LocalLocation(Path(top, path).absolute()) for top in (spark.files, "."))
            return next((file for file in shipped if file.exists()), location)
        return location

    def read(self, documents: Any, columns: ColumnSettings) -> Rows:
        """Of files, a Spark DataFrame or Python values."""
        if isinstance(documents, SourceSettings):
            return self._read_files(documents, columns)
        if not is_spark_frame(documents):
            table = table_of(documents)
            return self.engine().from_arrow(table)
        rows = self._start_spark("the documents are a DataFrame").from_frame(documents)
        return rows if self._why_spark else EmbeddedEngine().from_arrow(rows.to_arrow())

    def read_table(self, files: Sequence[Location]) -> Rows:
        if self._is_hadoops(files[0]) and self._settings.engine == "auto":
            self._why_spark = self._why_spark or "only Hadoop reaches the table"
        return self.engine().read_table(files)

    def like(self, documents: Any, rows: Rows) -> Any:
        """The rows in the kind of container that the documents came in. Files give Arrow."""
        if isinstance(documents, SourceSettings):
            return rows.to_arrow()
        return (
            self.for_caller(rows) if is_spark_frame(documents) else like(documents, rows.to_arrow())
        )

    def for_caller(self, rows: Rows) -> Any:
        """A lazy DataFrame of the caller's session."""
        spark = self._start_spark("the result is a DataFrame")
        if rows.engine is not spark:
            rows = spark.from_arrow(rows.to_arrow())
        spark.shipper.leave_to_spark()
        return rows.to_native()

    def saved_for_caller(self, files: Sequence[Location]) -> Any:
        return self._start_spark("the result is a DataFrame").read_table(files).to_native()

    def _read_files(self, source: SourceSettings, columns: ColumnSettings) -> Rows:
        if not self._why_spark:
            try:
                return self._read_embedded(source, columns)
            except NeedsSparkError as reason:
                if self._settings.engine == "embedded":
                    raise UserError(f"--engine embedded can't be used, since {reason}.") from None
                self._why_spark = str(reason)
        return self._start_spark(self._why_spark).read(source, columns)

    def _read_embedded(self, source: SourceSettings, columns: ColumnSettings) -> Rows:
        def locate(path: str) -> Location:
            if self._is_hadoops(location := self.locate(path)):
                raise NeedsSparkError(f"only Hadoop reaches {location}")
            return location

        files, memory = open_files(source, columns, locate), memory_bytes()
        needed = _PROCESS_BYTES + _BYTES_PER_TEXT_BYTE * files.text_bytes
        if needed > memory and self._settings.engine == "auto":
            raise NeedsSparkError(
                f"the input would take about {needed / 1e9:,.1f} GB in one process, and this "
                f"machine has {memory / 1e9:,.1f} GB"
            )
        return EmbeddedEngine().from_files(files)

    def _is_hadoops(self, location: Location) -> bool:
        has_jvm = self._spark is not None and not _is_connect(self._spark.spark)
        return has_jvm and isinstance(location, HadoopLocation)

    def _start_spark(self, why: str) -> SparkEngine:
        if self._spark is None:
            with importing_spark(why):
                session = self._session = self._session or self._new_session(why)
                self._spark = (ConnectEngine if _is_connect(session) else ClassicEngine)(session)
            self.enter_context(self._spark.shipper.briefly())
        return self._spark

    def _new_session(self, why: str) -> Any:
        if self._remote:
            return self.enter_context(remote_session(self._remote))
        try:
            return self.enter_context(spark_session(self._settings.master))
        except UserError as error:
            raise UserError(f"{error} Spark is needed since {why}.") from None


def is_spark_frame(documents: object) -> bool:
    return hasattr(type(documents), "sparkSession")


def _is_connect(session: object) -> bool:
    return type(session).__module__.startswith("pyspark.sql.connect")


def _remote_of(settings: EngineSettings) -> str | None:
    if settings.master:
        return settings.master if settings.master.startswith("sc://") else None
    return settings.remote or os.environ.get("SPARK_REMOTE")


def _running_session() -> Any:
    pyspark = sys.modules.get("pyspark.sql")
    return pyspark.SparkSession.getActiveSession() if pyspark else None
