"""Quality with default settings: beside other priors and the exact sampler.

    python -m benchmarks.defaults CORPORA [--work FOLDER] [--tables priors exact]

Nothing is timed. Each run's scores are kept in the work folder, so a rerun adds what is missing.
"""

import argparse
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.curves import Case, Point
from benchmarks.ours import bags_of, fit_bags, topics_of
from benchmarks.quality import Topics
from lda_spark.machine import cores

CORPORA = ("kos", "health_tweets", "20ng")
TOPICS = 20
LABELLED_DOCUMENTS = 5000

Trainer = Callable[[Case, int], Topics]


def train_ours(case: Case, seed: int, **settings: object) -> Topics:
    bags, words = bags_of(case.tokens), case.tokens.words
    return topics_of(fit_bags(bags, words, cores(), topics=case.topics, seed=seed, **settings))


PRIORS: dict[str, Trainer] = {
    "lda-spark": train_ours,
    "beta 0.01": partial(train_ours, beta=0.01),
    "alpha auto": partial(train_ours, alpha="auto"),
    "alpha 0.1": partial(train_ours, alpha=0.1),
    "alpha 1/K": partial(train_ours, alpha="1/K"),
    "alpha 50/K": partial(train_ours, alpha="50/K"),
}
SAMPLERS: dict[str, Trainer] = {
    "lda-spark": train_ours,
    "exact": partial(train_ours, sampler="exact"),
}
TABLES = {
    "priors": [(corpus, TOPICS, PRIORS) for corpus in CORPORA],
    "exact": [("kos", topics, SAMPLERS) for topics in (8, 32)],
}


def label_agreement(case: Case, topics: Topics) -> float:
    """NMI of documents' top topics with their labels. The documents are in random order."""
    documents = case.tokens.training[:LABELLED_DOCUMENTS]
    top_topics = [topics.weights(words).argmax() for words in documents]
    return normalized_mutual_info_score(case.tokens.labels[: len(documents)], top_topics)


def scores(case: Case, name: str, train: Trainer, seed: int) -> Point:
    saved = case.work / f"defaults-{case.corpus}-{case.topics}-{name.replace('/', ' over ')}-{seed}"
    if not saved.exists():
        topics = train(case, seed)
        labelled = {"nmi": label_agreement(case, topics)} if case.corpus == "20ng" else {}
        saved.write_text(json.dumps(case.evaluator.scores(topics) | labelled))
    return json.loads(saved.read_text())


def table_row(case: Case, name: str, runs: list[Point]) -> str:
    """Means, each with its standard error."""
    cells = [case.corpus, str(case.topics), name]
    for key, digits in (("perplexity", 0), ("npmi", 3), ("nmi", 3)):
        values = [run[key] for run in runs if key in run]
        cell = f"{np.mean(values):.{digits}f}" if values else ""
        if len(values) > 1:
            cell += f" ± {np.std(values, ddof=1) / len(values) ** 0.5:.{digits}f}"
        cells.append(cell)
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    case_of = cache(partial(Case, options.corpora, options.work))
    for table in options.tables:
        print("\n| Corpus | K | System | Perplexity | NPMI | NMI |\n|---|---|---|---|---|---|")
        for corpus, topics, trainers in (row for row in TABLES[table] if row[0] in options.only):
            case = case_of(corpus, topics)
            for name, train in trainers.items():
                runs = [scores(case, name, train, seed + 1) for seed in range(options.seeds)]
                print(table_row(case, name, runs), flush=True)


if __name__ == "__main__":
    main()
