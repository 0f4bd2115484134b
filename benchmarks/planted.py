"""Does a default run find the topics of a generated corpus? Nothing is timed.

`rare` adds a theme that has 0.1% of the tokens. `short` has 25 tokens in a document.
"""

import argparse

import numpy as np

from benchmarks.ours import fit_bags
from lda_spark.arrays.bags import Bags
from lda_spark.machine import cores
from lda_spark.model.generation import Process
from lda_spark.model.similarity import SIMILARITY_WORDS, similarity_rows
from lda_spark.settings.generation import GenerateSettings
from lda_spark.training.scores import is_still_improving

FOUND = 0.9
"""The least Bhattacharyya coefficient of a topic that counts as a planted one."""

TOPICS, RARE_SHARE = 50, 0.001


def drawn(**settings: float) -> tuple[Bags, np.ndarray]:
    """The documents, and the true phi as topics x words."""
    process = Process.draw(GenerateSettings(**settings))
    chunks = (Bags.keyed_by_ids(*process.word_ids(chunk)) for chunk in range(process.chunks))
    return Bags.join(list(chunks)), true_phi(process)


def true_phi(process: Process) -> np.ndarray:
    phi = np.zeros((process.settings.topics, process.settings.words))
    for row, words, sums in zip(phi, process.words, process.cumulative, strict=True):
        row[words] = np.diff(sums, prepend=0)
    return phi


def with_rare_theme(tokens: int) -> tuple[Bags, np.ndarray]:
    """The last topic has half the tokens of a few documents, and none of the others."""
    words = {"words": 30_000, "zipf": 0.5}
    bags, phi = drawn(documents=tokens // 200, length=200, topics=TOPICS - 1, **words)
    theme, row = drawn(documents=1, length=tokens * RARE_SHARE, topics=1, seed=2, **words)
    bags.words[: 2 * len(theme.words) : 2] = theme.words
    return Bags.keyed_by_ids(bags.offsets, bags.words), np.vstack([phi, row])


def matches(true: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """For each true topic, the coefficient of the nearest fitted one. Both are topics x words."""
    return (np.sqrt(true) @ np.sqrt(fitted).T).max(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=("rare", "short"))
    parser.add_argument("--tokens", type=int, default=100_000_000, help="of rare")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--iterations", type=int)
    options = parser.parse_args()
    if options.case == "rare":
        bags, phi = with_rare_theme(options.tokens)
    else:
        bags, phi = drawn(documents=300_000, length=25, topics=TOPICS, words=80_000, zipf=1)
    occurs = np.bincount(bags.words, minlength=phi.shape[1]) > 0
    bags, phi = bags.translated(np.cumsum(occurs, dtype=np.int32) - 1), phi[:, occurs]
    for seed in range(1, options.seeds + 1):
        settings = {"topics": TOPICS, "seed": seed, "iterations": options.iterations}
        fitted = fit_bags(bags, phi.shape[1], cores(), **settings)
        found = fitted.topics.phi_rows(np.arange(phi.shape[1])).T
        best, tops = matches(phi, found), fitted.topics.tops(SIMILARITY_WORDS)
        alike = np.triu(list(similarity_rows(tops, tops)), 1).max()
        state = "improving" if is_still_improving(fitted.history, len(bags.words)) else "settled"
        print(
            f"Seed {seed}: {state}, {(best >= FOUND).sum()} of {TOPICS} found, the last at "
            f"{best[-1]:.2f}. The two most alike are at {alike:.2f}.",
            flush=True,
        )


if __name__ == "__main__":
    main()
