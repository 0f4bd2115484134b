"""How models that are kept up by `update` compare with retrained ones.

    python -m benchmarks.updates CORPORA [--seeds 3] [--timing]

CORPORA holds 20ng.parquet.
"""

import argparse
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.stopwatch import Stopwatch
from jobs import demo_corpus
from lda_spark import GateError, Model, evaluate, train, update

HALF_LIVES = ("auto", "none", 10, 2)
LEFT_OUT = ("sci.space", "rec.motorcycles", "sci.crypt", "talk.politics.mideast")


def excess(model: Model, retrained: Model, held_out: pa.Table) -> str:
    """Of its perplexity, on the very same tokens: those of the words that both models have."""
    try:
        metrics = evaluate(model, held_out, baseline=retrained)
    except GateError as failure:
        metrics = failure.metrics
    ours, full = metrics["perplexity"], metrics["baseline"]["perplexity"]
    return f"perplexity {ours:.0f}, retrained {full:.0f} ({metrics['change']:+.1%})"


def fifths(news: pa.Table, seed: int) -> Iterator[str]:
    order = np.random.default_rng(seed).permutation(len(news))
    held_out, training = np.split(order, [len(news) // 10])
    start, *batches = map(news.take, np.array_split(training, 5))
    model = first = train(start, topics=50, seed=seed)
    for batch in batches:
        model = update(model, batch)
    retrained = train(news.take(training), topics=50, seed=seed)

    # Over the first model's words, and so apart from the measure in topic_changes.
    words = first.vocabulary.table["word"]
    now, then = (np.sqrt(m.topics.phi_rows(m.vocabulary.ids_of(words))) for m in (model, first))
    closest = ((now.T @ then).argmax(axis=1) == np.arange(50)).sum()
    yield (
        f"{excess(model, retrained, news.take(held_out))}; "
        f"{closest} of 50 topics are closest to their first selves"
    )


def years(passages: pa.Table, seed: int) -> Iterator[str]:
    is_held_out = np.random.default_rng(seed).random(len(passages)) < 0.1
    recent = passages.filter(is_held_out & (np.arange(len(passages)) > 0.9 * len(passages)))
    training = np.flatnonzero(~is_held_out)
    retrained = train(passages.take(training), topics=20, seed=seed)
    start, rest = np.split(training, [len(training) // 5])
    first = train(passages.take(start), topics=20, seed=seed)
    for half_life in HALF_LIVES:
        model = first
        for batch in np.array_split(rest, 30):
            model = update(model, passages.take(batch), half_life=half_life)
        tops = ([set(dict(m.top_words(topic))) for topic in range(20)] for m in (first, model))
        lost = np.array([len(then - now) > 5 for then, now in zip(*tops, strict=True)])
        flagged = np.array(model.table("topic_changes")["drifted"])
        yield (
            f"half-life {half_life}: {excess(model, retrained, recent)}; {lost.sum()} topics lost "
            f"most top words, {(lost & flagged).sum()} of them and {(~lost & flagged).sum()} "
            "others are flagged"
        )


def newcomers(news: pa.Table, seed: int) -> Iterator[str]:
    earlier, later, _ = np.split(np.random.default_rng(seed).permutation(len(news)), [6000, 9000])
    batch, labels = news.take(later), np.array(news["label"].to_pylist())
    for group in LEFT_OUT:
        first = train(news.take(earlier[labels[earlier] != group]), topics=20, seed=seed)
        model = update(first, batch, new_topics=1)
        is_led = np.nan_to_num(model.score(batch["text"])).argmax(axis=1) == 20
        is_member = labels[later] == group
        yield (
            f"{group}: topic 20 ({' '.join(dict(model.top_words(20, 6)))}) leads "
            f"{is_led[is_member].mean():.0%} of the group's posts, which are "
            f"{is_member[is_led].mean():.0%} of those that it leads"
        )


def timing(news: pa.Table, work: Path) -> Iterator[str]:
    """Whole calls with their folders, after a first training that loads the kernels."""
    order = np.random.default_rng(1).permutation(len(news))
    start, *batches = map(news.take, np.array_split(order, 5))
    train(start, topics=50, output=work / "model0")
    for number, batch in enumerate(batches, 1):
        with Stopwatch() as updating:
            update(work / f"model{number - 1}", batch, output=work / f"model{number}")
        with Stopwatch() as training:
            train(batch, topics=50, output=work / f"alone{number}")
        yield f"batch {number}: update {updating.seconds:.1f} s, train {training.seconds:.1f} s"


def show(title: str, lines: Iterator[str]) -> None:
    for line in lines:
        print(f"{title}: {line}", flush=True)


def main(corpora: Path, seeds: int, is_timing: bool, work: Path) -> None:
    news = pq.read_table(corpora / "20ng.parquet")
    if is_timing:
        show("20 Newsgroups", timing(news, work))
        return
    demo_corpus.main(work / "passages.parquet")
    passages = pq.read_table(work / "passages.parquet").sort_by("year")
    for seed in range(1, seeds + 1):
        show(f"seed {seed}, fifths", fifths(news, seed))
        show(f"seed {seed}, years", years(passages, seed))
        show(f"seed {seed}, newcomers", newcomers(news, seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--timing", action="store_true")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        main(arguments.corpora, arguments.seeds, arguments.timing, Path(folder))
