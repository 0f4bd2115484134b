"""Quality with default settings: beside the peers' defaults, other priors and the exact sampler.

    python -m benchmarks.defaults CORPORA [--work FOLDER] [--tables peers priors exact]

Nothing is timed. Each run's scores are kept in the work folder, so a rerun adds what is missing.
"""

import argparse
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.curves import Case, Point, System
from benchmarks.ours import bags_of, size_of, topics_of
from benchmarks.peers import Trial, run_mallet, run_tomotopy
from benchmarks.quality import Topics
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards

CORPORA = ("kos", "health_tweets", "20ng")
TOPICS = 20
PEER_SWEEPS = 1000
LABELLED_DOCUMENTS = 5000

Trainer = Callable[[Case, int], Topics]


def train_ours(case: Case, seed: int, **settings: object) -> Topics:
    values, size = {"topics": case.topics, "seed": seed, **settings}, size_of(case.tokens)
    plan = make_plan(ModelSettings.pick(values), SamplerSettings.pick(values), size)
    with ThreadShards(bags_of(case.tokens), size.words, 1, serial=plan.kernel == "exact") as shards:
        return topics_of(fit(shards, plan))


def train_peer(system: System, case: Case, seed: int) -> Topics:
    trial = Trial(case.tokens, case.topics, seed, (PEER_SWEEPS,), defaults=True, cores=1)
    [(_, topics)] = system(trial)
    return topics


PEERS: dict[str, Trainer] = {
    "lda-spark": train_ours,
    "tomotopy": partial(train_peer, run_tomotopy),
    "MALLET": partial(train_peer, run_mallet),
}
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
    "peers": [(corpus, TOPICS, PEERS) for corpus in CORPORA],
    "priors": [(corpus, TOPICS, PRIORS) for corpus in CORPORA],
    "exact": [("kos", topics, SAMPLERS) for topics in (8, 16, 32, 64)],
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
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    case_of = cache(partial(Case, options.corpora, options.work))
    for table in options.tables:
        print("\n| Corpus | K | System | Perplexity | NPMI | NMI |\n|---|---|---|---|---|---|")
        for corpus, topics, trainers in TABLES[table]:
            case = case_of(corpus, topics)
            for name, train in trainers.items():
                runs = [scores(case, name, train, seed + 1) for seed in range(options.seeds)]
                print(table_row(case, name, runs), flush=True)


if __name__ == "__main__":
    main()
