"""Times each reader at two sizes, and on the embedded engine takes its peak memory.

python -m benchmarks.reading CORPORA WORK [--engine spark] [--forms csv jsonl]
"""

import argparse
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

lazy from pyspark.sql import functions as F

from benchmarks.saved_forms import WRITERS, saved
from benchmarks.stopwatch import Stopwatch
from lda_spark.corpus.documents import select_documents
from lda_spark.engines.choice import Engines
from lda_spark.protocols.engine import Rows
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.source import ColumnSettings, SourceSettings

FLAGS: dict[str, dict[str, Any]] = {
    "gb18030.csv.gz": {"encoding": "GB18030"},
    "lines": {"format": "lines"},
    "uci": {"format": "uci"},
}
WARM_UP = 100
"""An untimed read of so many documents loads the libraries, and starts Spark's workers."""


def rows_of(engines: Engines, form: str, path: Path) -> Rows:
    words = Path(f"{path}.words")
    vocabulary = str(words) if words.exists() else None
    source = SourceSettings(input=str(path), vocabulary=vocabulary, **FLAGS.get(form, {}))
    return select_documents(engines.read(source, ColumnSettings()), ColumnSettings()).rows


def on_spark(engines: Engines, form: str, warm_up: Path, path: Path) -> str:
    for file in (warm_up, path):
        with Stopwatch() as clock:
            rows_of(engines, form, file).to_native().agg(F.max(F.hash("*"))).collect()
    return f"{clock.seconds:.2f} s"


def embedded(form: str, warm_up: Path, path: Path) -> str:
    with Engines(EngineSettings(engine="embedded")) as engines:
        for file in (warm_up, path):
            with Stopwatch() as clock:
                rows_of(engines, form, file).batches().map(len).collect()
    [peak] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return f"{clock.seconds:.2f} s, {int(peak) / 1000:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of imdb.parquet")
    parser.add_argument("work", type=Path, help="for the re-saved copies, about 1.5 GB")
    parser.add_argument("--engine", choices=["embedded", "spark"], default="embedded")
    parser.add_argument("--forms", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--documents", nargs="+", type=int, default=[10_000, 100_000])
    given = parser.parse_args()
    corpus = given.corpora / "imdb.parquet"
    with (
        Engines(EngineSettings(engine=given.engine)) as engines,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        for form in given.forms:
            first, *paths = (
                saved(corpus, form, n, given.work) for n in [WARM_UP, *given.documents]
            )
            for count, path in zip(given.documents, paths, strict=True):
                if given.engine == "spark":
                    result = on_spark(engines, form, first, path)
                else:
                    result = fresh.submit(embedded, form, first, path).result()
                print(f"{form}, {count:,} documents: {result}", flush=True)


if __name__ == "__main__":
    main()
