"""Times each reader and text option at two sizes, and text preparation beside MLlib's.

python -m benchmarks.reading CORPORA WORK CASE...
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from pyspark.ml.feature import CountVectorizer, RegexTokenizer, StopWordsRemover
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.mllib import in_new_process, stock_spark
from benchmarks.saved_forms import saved
from benchmarks.stopwatch import Stopwatch
from lda_spark.corpus.documents import CONTENT, Documents, select_documents
from lda_spark.corpus.prepare import build_vocabulary, open_corpus, read_documents, recipe_for
from lda_spark.engines.spark.session import spark_session
from lda_spark.engines.spark.shards import SparkShards
from lda_spark.engines.spark.sources import read_source
from lda_spark.machine import cores
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SampleSettings
from lda_spark.workflows.train import train

Flags = dict[str, Any]

WARM_UP = "de_10kgnad_test.parquet"
"""An untimed run on it starts the Python workers and loads Spark's classes."""

READERS: dict[str, Flags] = {
    "parquet": {},
    "orc": {},
    "csv": {},
    "gb18030.csv.gz": {"encoding": "GB18030"},
    "jsonl": {},
    "json": {},
    "lines": {"format": "lines"},
    "texts": {},
    "uci": {"format": "uci"},
    "ldac": {},
}
OPTIONS: dict[str, tuple[str, str, Flags]] = {
    "default": ("imdb", "parquet", {}),
    "options": ("imdb", "parquet", {"language": "en,de,fr", "text_column": ["id", "text"]}),
    "phrases": ("imdb", "parquet", {"phrases": True}),
    "tokens": ("imdb", "tokens.parquet", {}),
    "chinese": ("zh_news10", "parquet", {}),
}


def documents_of(spark: SparkSession, path: Path, flags: Flags) -> Documents:
    words = Path(f"{path}.words")
    flags = flags | {"input": str(path), "vocabulary": str(words) if words.exists() else None}
    columns = ColumnSettings.pick(flags)
    return select_documents(read_source(spark, SourceSettings.pick(flags), columns), columns)


def read(spark: SparkSession, flags: Flags, path: Path) -> None:
    documents_of(spark, path, flags).frame.agg(F.max(F.hash("id", CONTENT))).collect()


def prepare(spark: SparkSession, flags: Flags, path: Path) -> None:
    """From the file to cached shards, ready for the first sweep."""
    documents, text = documents_of(spark, path, flags), TextSettings.pick(flags)
    with (
        read_documents(documents, recipe_for(documents, text), SampleSettings(), 1) as reading,
        open_corpus(reading, build_vocabulary(reading, text)) as corpus,
        SparkShards(
            spark, corpus.training, corpus.word_counts, spark.sparkContext.defaultParallelism
        ) as shards,
    ):
        shards.start(1, lambda block: block.first_assignments(1, seed=1))


def prepare_with_mllib(spark: SparkSession, path: Path) -> None:
    """From the file to cached count vectors."""
    texts = spark.read.parquet(str(path)).select("text")
    words = RegexTokenizer(inputCol="text", outputCol="words", pattern=r"\W+").transform(texts)
    kept = StopWordsRemover(inputCol="words", outputCol="kept").transform(words)
    counter = CountVectorizer(inputCol="kept", outputCol="counts", minDF=5, maxDF=0.5)
    vectors = counter.fit(kept).transform(kept).select("counts").cache()
    vectors.count()
    vectors.unpersist(blocking=True)


def seconds(work: Callable[[Path], None], path: Path) -> float:
    with Stopwatch() as clock:
        work(path)
    return clock.seconds


def growth(spark: SparkSession, case: str, corpora: Path, work: Path, sizes: list[int]) -> str:
    if case in READERS:
        name, form, run = "imdb", case, partial(read, spark, READERS[case])
    else:
        name, form, flags = OPTIONS[case]
        run = partial(prepare, spark, flags)
    paths = [saved(corpora / f"{name}.parquet", form, times, work) for times in sizes]
    return " ".join(
        f"{n}x {seconds(run, path):.1f} s" for n, path in zip(sizes, paths, strict=True)
    )


def beside_mllib(spark: SparkSession, corpora: Path) -> str:
    path = corpora / "imdb.parquet"
    ours = [round(seconds(partial(prepare, spark, {}), path), 1) for _ in range(2)]
    theirs = in_new_process(_time_mllib, path, corpora / WARM_UP)
    return f"seconds of a first and a second run: ours {ours}, MLlib {theirs}"


def _time_mllib(path: Path, warm_up: Path) -> list[float]:
    with stock_spark(cores()) as (spark, _):
        prepare_with_mllib(spark, warm_up)
        return [round(seconds(partial(prepare_with_mllib, spark), path), 1) for _ in range(2)]


def agreement(spark: SparkSession, corpus: Path, work: Path) -> str:
    """How well each document's top topic agrees with its label, at K = 10 and default flags."""
    labels = pq.read_table(corpus, columns=["id", "label"])
    scores = []
    for seed in range(1, 6):
        with tempfile.TemporaryDirectory(dir=work) as folder:
            model = train(
                spark.read.parquet(str(corpus)), topics=10, seed=seed, output=f"{folder}/m"
            )
            rows = pq.read_table(f"{folder}/m/doc_topics", columns=["id", "top_topic"])
        rows = rows.join(labels, "id")
        scores.append(normalized_mutual_info_score(rows["label"], rows["top_topic"].fill_null(-1)))
    topics = (" ".join(words[:10]) for words in model.tables["topics"]["top_words"].to_pylist())
    listed = " ".join(f"{score:.3f}" for score in scores)
    return "\n".join([f"NMI {statistics.mean(scores):.3f} ({listed})", *topics])


def main() -> None:
    labelled = {"chinese-topics": "zh_news10", "german-topics": "de_10kgnad_test"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of imdb.parquet and the rest")
    parser.add_argument("work", type=Path, help="for the re-saved copies, about 15 GB")
    parser.add_argument("cases", nargs="+", choices=[*READERS, *OPTIONS, "mllib", *labelled])
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10])
    given = parser.parse_args()
    with spark_session() as spark:
        prepare(spark, {}, given.corpora / WARM_UP)
        for case in given.cases:
            if case == "mllib":
                result = beside_mllib(spark, given.corpora)
            elif case in labelled:
                result = agreement(spark, given.corpora / f"{labelled[case]}.parquet", given.work)
            else:
                result = growth(spark, case, given.corpora, given.work, given.sizes)
            print(f"{case}: {result}", flush=True)


if __name__ == "__main__":
    main()
