"""The single-machine peers, each trained in stretches so that it can be scored on the way."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomotopy
import topica
from py4j.java_gateway import JavaGateway

from benchmarks.quality import Topics
from benchmarks.stopwatch import Stopwatch
from benchmarks.tokens import Tokens

ALPHA = 0.1
BETA = 0.01
CORES = os.cpu_count() or 1


@dataclass(frozen=True)
class Trial:
    """`stops` are the sweeps after which to report."""

    tokens: Tokens
    topics: int
    seed: int
    stops: tuple[int, ...]
    cores: int = CORES

    def stretches(self) -> list[int]:
        return np.diff([0, *self.stops]).tolist()


Progress = Iterator[tuple[float, Topics]]


def run_tomotopy(trial: Trial) -> Progress:
    model = tomotopy.LDAModel(k=trial.topics, alpha=ALPHA, eta=BETA, seed=trial.seed)
    model.optim_interval = 0
    for words in trial.tokens.training:
        model.add_doc(list(map(str, words.tolist())))
    clock = Stopwatch()
    for sweeps in trial.stretches():
        with clock:
            model.train(sweeps, workers=trial.cores)
        counts = np.zeros((trial.tokens.words, trial.topics), np.float32)
        smoothed = [model.get_topic_word_dist(k, normalize=False) for k in range(trial.topics)]
        counts[list(map(int, model.used_vocabs))] = np.array(smoothed).T - np.float32(BETA)
        yield clock.seconds, Topics.from_counts(counts, np.array(model.alpha), BETA)


def run_topica(trial: Trial) -> Progress:
    """It can't be continued, so each stop is a run of its own, whose last five samples count."""
    documents = [list(map(str, words.tolist())) for words in trial.tokens.training]
    priors = {"alpha_sum": ALPHA * trial.topics, "beta": BETA, "optimize_interval": 0}
    for sweeps in trial.stops:
        model = topica.LDA(trial.topics, seed=trial.seed, num_threads=trial.cores, **priors)
        spacing = max(1, sweeps // 20)
        samples = {"num_samples": 5, "sample_interval": spacing, "keep_theta_draws": False}
        with Stopwatch() as clock:
            model.fit(documents, iters=sweeps - 5 * spacing, check_every=0, **samples)
        phi = np.tile(model.topic_word.min(axis=1), (trial.tokens.words, 1)).astype(np.float32)
        phi[list(map(int, model.vocabulary))] = model.topic_word.T
        yield clock.seconds, Topics.from_counts(phi, ALPHA, 0)


def run_mallet(trial: Trial) -> Progress:
    """Needs `MALLET_HOME`. Java is called directly: the launcher caps the heap at 1 GB."""
    classpath = os.pathsep.join(map(str, Path(os.environ["MALLET_HOME"]).rglob("*.jar")))
    with tempfile.TemporaryDirectory() as folder:
        text, instances, counts = (f"{folder}/{name}" for name in ("text", "instances", "counts"))
        lines = (f"d x {' '.join(map(str, words.tolist()))}\n" for words in trial.tokens.training)
        Path(text).write_text("".join(lines))
        importer = ["java", "-cp", classpath, "cc.mallet.classify.tui.Csv2Vectors"]
        options = [
            "--keep-sequence",
            "--token-regex",
            r"\d+",
            "--input",
            text,
            "--output",
            instances,
        ]
        subprocess.run(importer + options, check=True)
        gateway = JavaGateway.launch_gateway(
            classpath=classpath, javaopts=["-Xmx6g"], die_on_exit=True
        )
        try:
            java = gateway.jvm
            model = java.cc.mallet.topics.ParallelTopicModel(
                trial.topics, ALPHA * trial.topics, BETA
            )
            model.setRandomSeed(trial.seed)
            model.setNumThreads(trial.cores)
            model.setOptimizeInterval(0)
            model.setTopicDisplay(0, 0)
            model.addInstances(java.cc.mallet.types.InstanceList.load(java.java.io.File(instances)))
            clock = Stopwatch()
            for stop, sweeps in zip(trial.stops, trial.stretches(), strict=True):
                model.setNumIterations(sweeps)
                # Each call restarts its generators, so each stretch needs a seed of its own.
                model.setRandomSeed(trial.seed * 10_000 + stop)
                with clock:
                    model.estimate()
                model.printTypeTopicCounts(java.java.io.File(counts))
                yield clock.seconds, Topics.from_counts(_read_counts(counts, trial), ALPHA, BETA)
        finally:
            gateway.shutdown()
            gateway.java_process.kill()


def _read_counts(path: str, trial: Trial) -> np.ndarray:
    counts = np.zeros((trial.tokens.words, trial.topics), np.float32)
    for line in Path(path).read_text().splitlines():
        _, word, *cells = line.replace(":", " ").split()
        counts[int(word), list(map(int, cells[::2]))] = list(map(int, cells[1::2]))
    return counts
