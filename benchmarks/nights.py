"""What the gate lets through over ordinary nights, and what it stops.

    python -m benchmarks.nights CORPORA [--nights 30] [--seed 1] [--only NAME]

CORPORA holds 20ng, imdb, health_tweets and de_10kgnad_test as Parquet, with `text` and `label`.
The State of the Union passages come in the order of their years, and so drift.
"""

import argparse
import logging
import string
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

import lda_spark
from jobs import demo_corpus
from lda_spark import GateError, Model

TOPICS, HOLDOUT, FIRST_NIGHTS = 20, 0.05, 10
ERROR_PAGE = (
    "Access denied. You do not have permission to access the requested page on this server. "
    "Your request was blocked by the security service. Please enable cookies and JavaScript in "
    "your browser, or contact the site administrator. Error 403 forbidden."
)
type Texts = list[str | None]


@dataclass(frozen=True)
class Stream:
    texts: Texts
    per_night: int
    new_theme: Texts

    def nights(self, first: int, end: int) -> Texts:
        return self.texts[first * self.per_night : end * self.per_night]


def stream(name: str, corpora: Path, random: np.random.Generator) -> Stream:
    if name == "sotu":
        with tempfile.TemporaryDirectory() as folder:
            demo_corpus.main(file := Path(folder) / "passages.parquet")
            return Stream(pq.read_table(file).sort_by("year")["text"].to_pylist(), 110, [])
    table = pq.read_table(corpora / f"{name}.parquet")
    table = table.take(random.permutation(len(table))[:45_000])
    is_new = np.array(table["label"].to_pylist()) == "sci.space"
    usual, new = (table["text"].filter(mask).to_pylist() for mask in (~is_new, is_new))
    return Stream(usual, 1000 if name == "health_tweets" else 300, new)


def unusual_days(
    usual: Texts, new_theme: Texts, german: Texts, random: np.random.Generator
) -> Iterator[tuple[str, Texts]]:
    """Each flood has as many rows as a night, and comes on top of one."""
    count = len(usual)

    def made_up(words: int) -> list[str]:
        return ["".join(random.choice(list(string.ascii_lowercase), 7)) for _ in range(words)]

    def drawn(words: list[str]) -> Texts:
        return [" ".join(random.choice(words, 80)) for _ in range(count)]

    yield "one page", usual + [ERROR_PAGE] * count
    yield "one page with ids", usual + [f"{ERROR_PAGE} Ray {word}" for word in made_up(count)]
    yield "shuffled error pages", usual + drawn(ERROR_PAGE.split())
    common = Counter(" ".join(filter(None, usual)).lower().split()).most_common(700)[200:]
    yield "a salad of 500 known words", usual + drawn([word for word, _ in common])
    yield "gibberish of 500 words", usual + drawn(made_up(500))
    yield "gibberish alone", drawn(made_up(5000))
    yield "all null", [None] * count
    yield "German", german[:count]
    if new_theme:
        yield "a new theme, a fifth", usual + new_theme[: count // 4]
        yield "a new theme, a half", usual + new_theme[:count]


def night(old: Model, texts: Texts) -> tuple[Model, dict[str, Any]]:
    new = lda_spark.update(old, texts, holdout=HOLDOUT)
    try:
        return new, lda_spark.evaluate(new, texts, baseline=old)
    except GateError as failure:
        return new, failure.metrics


def described(model: Model, gate: dict[str, Any]) -> str:
    lost = max(map(len, model.table("topic_changes")["words_lost"].to_pylist()))
    marks = {"passed": "", "warning": " (warning)", "failed": " (FAILED)"}
    checks = (c for c in gate["checks"] if c["value"] is not None)
    values = ", ".join(f"{c['name']} {c['value']:.2f}{marks[c['status']]}" for c in checks)
    verdict = "passed" if gate["passed"] else "stopped"
    return f"{verdict}; a topic lost at most {lost} of its top ten; {values}"


def run(name: str, corpora: Path, nights: int, seed: int) -> Iterator[str]:
    random = np.random.default_rng(seed)
    days = stream(name, corpora, random)
    model = lda_spark.train(days.nights(0, FIRST_NIGHTS), topics=TOPICS, holdout=HOLDOUT, seed=seed)
    stopped, warned, largest = 0, 0, dict[str, float]()
    for number in range(FIRST_NIGHTS, FIRST_NIGHTS + nights):
        new, gate = night(model, days.nights(number, number + 1))
        for check in gate["checks"]:
            largest[check["name"]] = max(largest.get(check["name"], -1), check["value"] or 0)
        warned += any(check["status"] == "warning" for check in gate["checks"])
        if gate["passed"]:
            model = new
        else:
            stopped += 1
            yield f"night {number - FIRST_NIGHTS + 1}: {described(new, gate)}"
    values = ", ".join(f"{check} {value:.2f}" for check, value in largest.items())
    yield f"of {nights} nights {stopped} were stopped and {warned} warned of; at most {values}"

    usual = days.nights(FIRST_NIGHTS + nights, FIRST_NIGHTS + nights + 1)
    german = pq.read_table(corpora / "de_10kgnad_test.parquet")["text"].to_pylist()
    for kind, texts in unusual_days(usual, days.new_theme, german, random):
        yield f"{kind}: {described(*night(model, texts))}"


if __name__ == "__main__":
    names = ("20ng", "imdb", "health_tweets", "sotu")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--nights", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=names, nargs="+", default=names)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    for name in arguments.only:
        for line in run(name, arguments.corpora, arguments.nights, arguments.seed):
            print(f"{name}: {line}", flush=True)
