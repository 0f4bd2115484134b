"""Bringing files to tasks as streams of bytes, so that a file of any size fits in memory."""

import io
import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import groupby
from operator import itemgetter
from typing import IO, Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lda_spark.engines.spark.sources.row_ids import file_id, fix_splits
from lda_spark.engines.spark.sources.scans import path_for_spark
from lda_spark.errors import TaskError, UserError
from lda_spark.formats.listing import InputFile
from lda_spark.formats.text_files import BadFile, naming_faults, reading_ahead

type Work = Callable[[Iterable[tuple[InputFile, IO[bytes]]]], Iterable[pa.RecordBatch]]

BYTES_PER_TASK = 64_000_000
LEAST_SHARE = 4_000_000
_COST_OF_OPENING = 20_000
_BOM = 3


@dataclass(frozen=True)
class Feed:
    spark: SparkSession
    slots: int
    files: Sequence[InputFile]
    options: dict[str, str]
    """For Hadoop."""

    can_share: Callable[[InputFile], bool] = lambda _: False
    """Whether several tasks may read the file."""

    is_by_line: bool = False
    """Whether a task's stream is then only its own lines, and not the whole file."""

    break_at: str = "\n"
    """A byte that is never far away."""

    def run(self, work: Work, schema: Any) -> DataFrame:
        if all(file.location.opens_anywhere for file in self.files):
            bundles = [pickle.dumps(bundle) for bundle in self._bundles()]
            frame = self.spark.range(len(bundles), numPartitions=len(bundles))
            streams = partial(_opened, bundles, self.is_by_line)
        else:
            files = {file.id: self._marked(file) for file in self.files}
            frame = self._pieces(files.values())
            streams = partial(_rejoined, files, self.break_at.encode())
        return frame.mapInArrow(partial(_run, work, streams), schema)

    @property
    def leaves_slots_idle(self) -> bool:
        large = [file for file in self.files if file.size > 4 * LEAST_SHARE]
        return 2 * len(self.files) < self.slots and not all(map(self.can_share, large))

    def _bundles(self) -> Iterator[list[InputFile]]:
        total = sum(file.size + _COST_OF_OPENING for file in self.files)
        most = min(BYTES_PER_TASK, max(LEAST_SHARE, -(-total // self.slots)))
        bundle: list[InputFile] = []
        size = 0
        for file in self.files:
            parts = [file]
            if file.size > most and self.can_share(file):
                starts = range(0, file.size, most)
                parts = [replace(file, span=range(at, min(at + most, file.size))) for at in starts]
            for part in parts:
                if size >= most:
                    yield bundle
                    bundle, size = [], 0
                bundle.append(part)
                size += len(part.span) if part.span else part.size + _COST_OF_OPENING
        yield bundle

    def _marked(self, file: InputFile) -> InputFile:
        is_shared = self.is_by_line and file.size > LEAST_SHARE and self.can_share(file)
        return replace(file, span=range(file.size)) if is_shared else file

    def _pieces(self, files: Iterable[InputFile]) -> DataFrame:
        """Only the JVM has Hadoop's credentials, and its one reader that streams is that of lines.

        A codec that passes bytes through keeps it from unpacking or splitting a file.
        """
        fix_splits(self.spark, self.slots)
        by_ending: dict[str | None, list[str]] = defaultdict(list)
        tiny = []
        for file in files:
            name = file.location.name
            if file.size <= _BOM:
                tiny.append((file.id, 0, file.location.read()))
            else:
                ending = None if file.span else os.path.splitext(name)[1]
                by_ending[ending].append(path_for_spark(file))
        frames = [self._lines(paths, ending) for ending, paths in by_ending.items()]
        if tiny:
            frames.append(self.spark.createDataFrame(tiny, "file string, at long, piece binary"))
        return reduce(DataFrame.union, frames)

    def _lines(self, paths: list[str], ending: str | None) -> DataFrame:
        """Of files with that extension, or with None, of files that tasks share."""
        reader = self.spark.read.options(**self.options, recursiveFileLookup=True)
        if ending:
            reader.option("io.compression.codecs", "org.apache.hadoop.io.compress.PassthroughCodec")
            # The Hadoop that comes with pyspark has renamed this setting along with its classes.
            for prefix in ("", "org.apache.hadoop.shaded."):
                reader.option(f"{prefix}io.compress.passthrough.extension", ending)
        pieces = reader.text(paths, lineSep="\n" if ending is None else self.break_at).select(
            file_id().alias("file"),
            F.col("_metadata.file_block_start").alias("at"),
            F.col("value").cast("binary").alias("piece"),
        )
        if ending != "":
            return pieces
        # No codec can be named for a file with no extension, so its splits are put together again.
        numbered = pieces.withColumn("number", F.monotonically_increasing_id()).repartition("file")
        in_order = numbered.sortWithinPartitions("file", "at", "number")
        return in_order.select("file", F.lit(0).cast("long").alias("at"), "piece")


def _run(
    work: Work, streams: Callable[[Any], Any], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    try:
        yield from work(streams(batches))
    except UserError as error:
        raise TaskError(str(error)) from None


def _opened(
    bundles: list[bytes], is_by_line: bool, numbers: Iterable[pa.RecordBatch]
) -> Iterator[tuple[InputFile, IO[bytes]]]:
    for number in (number for batch in numbers for number in batch["id"].to_pylist()):
        for file in pickle.loads(bundles[number]):
            with naming_faults(file.location), file.location.open() as raw:
                yield file, _stream(_lines_in(raw, file.span)) if is_by_line and file.span else raw


def _lines_in(raw: IO[bytes], span: range) -> Iterator[bytes]:
    lines = reading_ahead(raw)
    if span.start:
        lines.seek(span.start - 1)
        lines.readline()
    while (left := span.stop - lines.tell()) > 0 and (piece := lines.read(min(left, 1 << 20))):
        yield piece if piece.endswith(b"\n") else piece + lines.readline()


def _rejoined(
    files: dict[str, InputFile], separator: bytes, batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[InputFile, IO[bytes]]]:
    rows = (
        row
        for batch in batches
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    )
    for (name, start), group in groupby(rows, itemgetter(0, 1)):
        file, pieces = files[name], map(itemgetter(2), group)
        if file.span:
            lines = (piece + b"\n" for piece in pieces)
            yield replace(file, span=range(start, file.size)), _stream(lines)
        else:
            yield file, _stream(_whole(pieces, separator, file.size))


def _whole(pieces: Iterator[bytes], separator: bytes, size: int) -> Iterator[bytes]:
    """Hadoop leaves out a BOM, and doesn't tell whether the file ends in the separator."""
    yield (first := next(pieces))
    size -= len(first)
    for piece in pieces:
        yield separator + piece
        size -= 1 + len(piece)
    if size not in (0, 1, _BOM, _BOM + 1):
        raise BadFile("was changed while it was being read")
    yield separator * (size % _BOM)


def _stream(pieces: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Pieces(pieces))


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._piece = pieces, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._piece.readinto(buffer)):
            if (piece := next(self._pieces, None)) is None:
                return 0
            self._piece = io.BytesIO(piece)
        return size
