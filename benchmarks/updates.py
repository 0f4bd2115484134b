"""How models that are kept up by `update` compare with retrained ones.

    python -m benchmarks.updates CORPORA [--seeds 3] [--timing]

CORPORA holds 20ng.parquet. Quality is measured without a JVM, and `--timing` runs on Spark.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import lda_spark
from benchmarks.in_process import Batch, perplexities, train, update
from benchmarks.stopwatch import Stopwatch
from jobs import demo_corpus
from lda_spark.engines.spark.session import spark_session
from lda_spark.sampling.inference import infer_weights
from lda_spark.updating.changes import profiles

HALF_LIVES = ("auto", "none", 10, 2)
LEFT_OUT = ("sci.space", "rec.motorcycles", "sci.crypt", "talk.politics.mideast")


def fifths(news: Batch, seed: int) -> Iterator[str]:
    order = np.random.default_rng(seed).permutation(len(news))
    held_out, training = np.split(order, [len(news) // 10])
    start, *batches = map(news.take, np.array_split(training, 5))
    model = first = train(start, 50, seed)
    for batch in batches:
        model = update(model, batch, seed)
    ours, full = perplexities(news.take(held_out), model, train(news.take(training), 50, seed))

    # Over all the first model's words, and so apart from the measure in topic_changes.
    words = first.vocabulary.table["word"]
    now, then = (np.sqrt(m.topics.phi_rows(m.vocabulary.ids_of(words))) for m in (model, first))
    closest = ((now.T @ then).argmax(axis=1) == np.arange(50)).sum()
    yield (
        f"perplexity {ours:.0f}, retrained {full:.0f} ({ours / full - 1:+.1%}); "
        f"{closest} of 50 topics are closest to their first selves"
    )


def years(passages: Batch, seed: int) -> Iterator[str]:
    is_held_out = np.random.default_rng(seed).random(len(passages)) < 0.1
    recent = passages.take(is_held_out & (np.arange(len(passages)) > 0.9 * len(passages)))
    training = np.flatnonzero(~is_held_out)
    retrained = train(passages.take(training), 20, seed)
    for parts in (31, 5, 2):
        start, rest = np.split(training, [len(training) // parts])
        first = train(passages.take(start), 20, seed)
        for half_life in HALF_LIVES if parts == 5 else HALF_LIVES[:1]:
            model = first
            for batch in np.array_split(rest, 30):
                model = update(model, passages.take(batch), seed, half_life)
            ours, full = perplexities(recent, model, retrained)
            tops = ([set(dict(m.top_words(topic))) for topic in range(20)] for m in (first, model))
            lost = np.array([len(then - now) > 5 for then, now in zip(*tops, strict=True)])
            flagged = np.array(model.tables["topic_changes"]["drifted"])
            yield (
                f"first 1/{parts}, half-life {half_life}: perplexity {ours:.0f}, retrained "
                f"{full:.0f} ({ours / full - 1:+.1%}); {lost.sum()} topics lost most top words, "
                f"{(lost & flagged).sum()} of them and {(~lost & flagged).sum()} others are flagged"
            )


def newcomers(news: Batch, labels: np.ndarray, seed: int) -> Iterator[str]:
    earlier, later, _ = np.split(np.random.default_rng(seed).permutation(len(news)), [6000, 9000])
    batch = news.take(later)
    for group in LEFT_OUT:
        first = train(news.take(earlier[labels[earlier] != group]), 20, seed)
        model = update(first, batch, seed, new_topics=1)
        change = model.tables["topic_changes"].to_pylist()[20]
        is_led = infer_weights(batch.bags(model.vocabulary), model.topics.phi).argmax(axis=1) == 20
        is_member = labels[later] == group
        yield (
            f"{group}: topic 20 is {change['status']} ({' '.join(profiles(model)[20].top[:6])}); "
            f"it leads {is_led[is_member].mean():.0%} of the group's posts, which are "
            f"{is_member[is_led].mean():.0%} of those that it leads"
        )


def timing(news: pa.Table, work: Path) -> Iterator[str]:
    """Whole calls with their folders, after a first training that warms Spark up."""
    order = np.random.default_rng(1).permutation(len(news))
    with spark_session() as spark:
        for number, part in enumerate(np.array_split(order, 5)):
            pq.write_table(news.take(part), work / f"{number}.parquet")
            documents = spark.read.parquet(str(work / f"{number}.parquet"))
            if not number:
                lda_spark.train(documents, topics=50, output=work / "model0")
                continue
            with Stopwatch() as updating:
                old, new = (work / f"model{n}" for n in (number - 1, number))
                lda_spark.update(old, documents, output=new)
            with Stopwatch() as training:
                lda_spark.train(documents, topics=50, output=work / f"alone{number}")
            yield f"batch {number}: update {updating.seconds:.1f} s, train {training.seconds:.1f} s"


def show(title: str, lines: Iterator[str]) -> None:
    for line in lines:
        print(f"{title}: {line}", flush=True)


def main(corpora: Path, seeds: int, is_timing: bool, work: Path) -> None:
    table = pq.read_table(corpora / "20ng.parquet")
    if is_timing:
        show("20 Newsgroups", timing(table, work))
        return
    demo_corpus.main(work / "passages.parquet")
    addresses = pq.read_table(work / "passages.parquet").sort_by("year")
    news, passages = Batch.of(table["text"]), Batch.of(addresses["text"])
    labels = np.array(table["label"].to_pylist())
    for seed in range(1, seeds + 1):
        show(f"seed {seed}, fifths", fifths(news, seed))
        show(f"seed {seed}, years", years(passages, seed))
        show(f"seed {seed}, newcomers", newcomers(news, labels, seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--timing", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(arguments.corpora, arguments.seeds, arguments.timing, Path(folder))
