"""What a peer's user would run: from a Parquet file of tokens to every document's weights.

    python -m benchmarks.peer_script PEER TOKENS OUTPUT K SEED SWEEPS

It also leaves `topics.npz` in the output folder, for scoring. Priors are the peer's defaults.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.stopwatch import Stopwatch

CORES = os.process_cpu_count() or 1

Documents = list[list[str]]


class Run(NamedTuple):
    output: Path
    topics: int
    seed: int
    sweeps: int
    clock: Stopwatch
    """Around the sweeps."""


class Result(NamedTuple):
    weights: np.ndarray
    words: list[str]
    phi: np.ndarray
    """Topics x words."""

    alpha: np.ndarray


def run_tomotopy(documents: Documents, run: Run) -> Result:
    import tomotopy

    model = tomotopy.LDAModel(k=run.topics, seed=run.seed)
    for words in documents:
        model.add_doc(words)
    with run.clock:
        model.train(run.sweeps, workers=CORES)
    weights = np.array([document.get_topic_dist() for document in model.docs])
    phi = np.array([model.get_topic_word_dist(topic) for topic in range(run.topics)])
    return Result(weights, list(model.used_vocabs), phi, model.alpha)


def run_topica(documents: Documents, run: Run) -> Result:
    """Its default schedule of 1,000 sweeps and then five samples, shrunk to the run's length."""
    import topica

    spacing = max(1, run.sweeps // 45)
    model = topica.LDA(
        run.topics,
        seed=run.seed,
        num_threads=CORES,
        burn_in=8 * spacing,
        optimize_interval=2 * spacing,
    )
    with run.clock:
        model.fit(
            documents,
            iters=run.sweeps - 5 * spacing,
            num_samples=5,
            sample_interval=spacing,
            keep_theta_draws=False,
            check_every=0,
            progress=False,
        )
    return Result(model.doc_topic, list(model.vocabulary), model.topic_word, model.alpha)


def run_mallet(documents: Documents, run: Run) -> Result:
    """Needs `MALLET_HOME`. Java is called directly: the launcher caps the heap at 1 GB."""
    jars = os.pathsep.join(map(str, Path(os.environ["MALLET_HOME"]).rglob("*.jar")))

    def java(name: str, options: str) -> None:
        command = ["java", "-Xmx8g", "-cp", jars, f"cc.mallet.{name}", *options.split()]
        subprocess.run(command, cwd=run.output, check=True, capture_output=True)

    (run.output / "text").write_text("".join(f"d x {' '.join(words)}\n" for words in documents))
    java("classify.tui.Csv2Vectors", r"--keep-sequence --token-regex \S+ --input text --output in")
    with run.clock:
        java(
            "topics.tui.TopicTrainer",
            f"--input in --num-topics {run.topics} --num-iterations {run.sweeps} "
            f"--random-seed {run.seed} --num-threads {CORES} --show-topics-interval 0 "
            "--output-doc-topics weights --word-topic-counts-file counts",
        )
    lines = (run.output / "counts").read_text().replace(":", " ").splitlines()
    words, smoothed = [], np.full((run.topics, len(lines)), 0.01, np.float32)
    for _, word, *cells in map(str.split, lines):
        smoothed[list(map(int, cells[::2])), len(words)] += list(map(int, cells[1::2]))
        words.append(word)
    weights = np.loadtxt(run.output / "weights", usecols=range(2, run.topics + 2))
    phi = smoothed / smoothed.sum(axis=1, keepdims=True)
    return Result(weights, words, phi, np.full(run.topics, 5 / run.topics))


PEERS = {"tomotopy": run_tomotopy, "topica": run_topica, "MALLET": run_mallet}


def main(peer: str, tokens: str, output: str, *numbers: str) -> None:
    table, run = pq.read_table(tokens), Run(Path(output), *map(int, numbers), Stopwatch())
    run.output.mkdir()
    weights, words, phi, alpha = PEERS[peer](table["tokens"].to_pylist(), run)
    rows = pa.FixedSizeListArray.from_arrays(weights.astype(np.float32).ravel(), run.topics)
    pq.write_table(pa.table({"id": table["id"], "weights": rows}), run.output / "weights.parquet")
    facts = {"phi": phi.astype(np.float32), "alpha": alpha, "sampling": run.clock.seconds}
    np.savez(run.output / "topics.npz", words=words, **facts)


if __name__ == "__main__":
    main(*sys.argv[1:])
