"""One call of a public function: its engine, all that it reads, and what it may write."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, TypeIs

from lda_spark.engines.choice import Engines, is_spark_frame
from lda_spark.errors import UserError
from lda_spark.formats.columns import NoSuchColumnError
from lda_spark.runs.streams import is_stream
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.output import OutputSettings
from lda_spark.settings.source import ColumnSettings, SourceSettings, inherited_columns
from lda_spark.settings.training import RunSettings
from lda_spark.store.finished import Finished, open_model
from lda_spark.store.guard import require_apart
from lda_spark.store.locations import Location
from lda_spark.store.output import Output
from lda_spark.store.pointers import read_pointer
from lda_spark.store.single_file import SingleFile
lazy from lda_spark.corpus.documents import Documents, select_documents
lazy from lda_spark.model.model import Model
lazy from lda_spark.protocols.engine import Rows
lazy from lda_spark.store.model_folder import read_model

type PathLike = str | os.PathLike[str]
type ModelOrPath = Model | PathLike

log = logging.getLogger(__name__)


class Job:
    """`documents` are Python values, a Spark DataFrame, a path, or the command line's source."""

    def __init__(
        self,
        settings: Mapping[str, Any],
        documents: Any = None,
        spark: Any = None,
        takes_streams: bool = False,
    ) -> None:
        if is_stream(documents) and not takes_streams:
            raise UserError(
                "Only infer takes a streaming DataFrame. Give this one its batches, with "
                "foreachBatch, or the table that the stream writes."
            )
        self.settings = settings
        self.given = (
            SourceSettings(input=(os.fspath(documents),)) if is_path(documents) else documents
        )
        session = documents.sparkSession if is_spark_frame(documents) else spark
        partitions = RunSettings.pick(settings).partitions or 1
        self.engines = Engines(EngineSettings.pick(settings), session, partitions)
        self._rows: Rows | None = None
        self._columns: ColumnSettings | None = None
        self._has_told_engine = False
        self._paths_read: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engines.close()

    def rows(self, columns: ColumnSettings) -> Rows:
        """The user's table. Files are opened for certain columns, and again for others."""
        is_files = isinstance(self.given, SourceSettings)
        if self._rows is None or (is_files and columns != self._columns):
            self._rows, self._columns = self.engines.read(self.given, columns), columns
        return self._rows

    def use_columns_of(self, model: Model) -> None:
        """Add to the settings the columns that the model was trained on, if the input has them."""
        inherited = inherited_columns(model.manifest.settings, self.settings)
        lacks: dict[str, NoSuchColumnError] = {}
        while inherited or lacks:
            columns = ColumnSettings.pick({**self.settings, **inherited})
            try:
                select_documents(self.rows(columns), columns)
                break
            except NoSuchColumnError as lack:
                lacks.setdefault(lack.flag, lack)
                if not inherited.pop(lack.flag.removeprefix("--").replace("-", "_"), None):
                    raise lacks[lack.flag] from None
        if lacks and not isinstance(self.given, list):
            log.info("The input lacks the model's %s, so the default is read.", " and ".join(lacks))
        self.settings = {**self.settings, **inherited}

    def documents(self, columns: ColumnSettings | None = None) -> Documents:
        columns = columns or ColumnSettings.pick(self.settings)
        documents = select_documents(self.rows(columns), columns)
        if not self._has_told_engine:
            self._has_told_engine = True
            log.info(self.engines.describe())
        return documents

    def input_file(self, path: PathLike) -> Location:
        location = self.engines.locate_shipped(os.fspath(path))
        self._paths_read.append(location.uri)
        return location

    def model(self, model: ModelOrPath, flag: str = "--model") -> Model:
        return self.model_and_folder(model, flag)[0]

    def model_and_folder(
        self, model: ModelOrPath, flag: str = "--model"
    ) -> tuple[Model, Finished | None]:
        if isinstance(model, Model):
            return model, None
        folder = self.model_folder(model, flag)
        return read_model(folder), folder

    def model_folder(self, path: PathLike, flag: str = "--model") -> Finished:
        """The model at the path, or the one that a pointer file there names."""
        location = self.engines.locate(os.fspath(path))
        pointer = None if location.is_folder() else read_pointer(location)
        if pointer is None:
            return open_model(location, flag)
        self._paths_read.append(location.uri)
        is_absolute = ":/" in pointer.model
        target = (
            self.engines.locate(pointer.model) if is_absolute else location.parent / pointer.model
        )
        folder = open_model(target, f"{flag} (by way of {location})")
        if folder.manifest["model_id"] != pointer.model_id:
            raise UserError(
                f"{flag}: {target} was overwritten after it was published as {location}. "
                "To use the new model, publish it."
            )
        return folder

    def output_location(self, path: PathLike, flag: str = "--output") -> Location:
        """Refused if it is, or holds, anything that has been opened for reading so far."""
        location = self.engines.locate(os.fspath(path))
        if location.exists():
            files = self._rows.input_files() if self._rows else ()
            vocabulary = self.given.vocabulary if isinstance(self.given, SourceSettings) else None
            require_apart(location, [*self._paths_read, *files, *filter(None, [vocabulary])], flag)
        return location

    def file_location(self, path: PathLike, flag: str = "--output") -> Location:
        """For an output that is one file, which a listing can't tell from a document."""
        location = self.output_location(path, flag)
        if self._rows and self._rows.provenance.would_read(location):
            raise UserError(
                f"{flag}: {location} is inside the input, and the next run would read it as "
                "documents. Name a file elsewhere."
            )
        return location

    def output_file(self, path: PathLike, overwrite: bool) -> SingleFile:
        return SingleFile(self.file_location(path), overwrite)

    @contextmanager
    def output_folder(self, kind: str, request: Mapping[str, Any]) -> Iterator[Output | None]:
        """None if no output was asked for. What was staged and not committed is removed."""
        settings = OutputSettings.pick(self.settings)
        if settings.output is None:
            yield None
            return
        engine = self.engines.engine()
        try:
            locate = self.output_location if settings.overwrite else self.engines.locate
            output = Output(locate(settings.output), kind, request, settings.overwrite)
            output.before_commit = self._require_same_input
        except OSError as error:
            raise UserError(f"--output can't be used: {error}.") from None
        try:
            # Executors with disks of their own would keep their rows, and report success.
            if output.marker and not engine.sees(output.marker):
                raise UserError(
                    f"--output: {output.location} is on the driver's disk, which the executors "
                    "don't see. Name a folder that they share, such as one on HDFS or S3."
                )
            yield output
        except Exception:
            output.explain_failure()
            raise
        finally:
            output.abandon()

    def _require_same_input(self) -> None:
        if self._rows:
            self._rows.provenance.require_unchanged()


def is_path(value: object) -> TypeIs[PathLike]:
    return isinstance(value, str | os.PathLike)
