"""The whole default command beside the peers' scripts, process against process.

Each run is kept in the work folder, so a rerun adds what is missing.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import lda_spark
from benchmarks.curves import Case, Point
from benchmarks.peer_script import PEERS
from benchmarks.quality import Topics
from benchmarks.stopwatch import Stopwatch

CASES = ["kos:20", "sotu:20", "20ng:50", "imdb:100", "rfc:50", "20ng:1000"]
SWEEPS = 300
OURS, FIRST_RUN, FULL_SWEEPS = "lda-spark", "lda-spark, first run", "lda-spark, full sweeps"
SYSTEMS = (OURS, FULL_SWEEPS, *PEERS)


@dataclass(frozen=True)
class Trial:
    case: Case
    system: str
    seed: int
    sweeps: int

    def measured(self) -> Point:
        case = self.case
        name = f"whole-{case.corpus}-{case.topics}-{self.system}-{self.sweeps}-{self.seed}.json"
        # The first run also compiles the kernels for the others, so a saved one won't do.
        if not (saved := case.work / name).exists() or self.system == FIRST_RUN:
            with tempfile.TemporaryDirectory(dir=case.work) as folder:
                run = self._peer if self.system in PEERS else self._ours
                times, topics = run(tokens_file(case), Path(folder, "output"))
            saved.write_text(json.dumps(times | case.evaluator.scores(topics)))
        return json.loads(saved.read_text())

    def _ours(self, tokens: Path, output: Path) -> tuple[Point, Topics]:
        flags = {"input": tokens, "output": output, "topics": self.case.topics, "seed": self.seed}
        # The tokens are filtered already, and every system must learn the same words.
        flags |= {"tokens-column": "tokens", "min-df": 1}
        flags |= {"iterations": self.sweeps} if self.system == FULL_SWEEPS else {}
        kernels = self.case.work / f"{self.case.corpus}-{self.case.topics}-kernels"
        if self.system == FIRST_RUN:
            shutil.rmtree(kernels, ignore_errors=True)
        arguments = (f"--{name}={value}" for name, value in flags.items())
        seconds = _timed("lda_spark", "train", *arguments, NUMBA_CACHE_DIR=str(kernels))
        model = lda_spark.load_model(output)
        phi = model.topics.phi_rows(np.arange(len(model.vocabulary)))
        times = {"seconds": seconds, **model.manifest.seconds}
        return times, self._topics(model.vocabulary.words, phi, model.topics.alpha)

    def _peer(self, tokens: Path, output: Path) -> tuple[Point, Topics]:
        numbers = self.case.topics, self.seed, self.sweeps
        seconds = _timed("benchmarks.peer_script", self.system, tokens, output, *numbers)
        with np.load(output / "topics.npz") as saved:
            times = {"seconds": seconds, "sampling": float(saved["sampling"])}
            return times, self._topics(saved["words"], saved["phi"].T, saved["alpha"])

    def _topics(self, words: list[str], rows: np.ndarray, alpha: np.ndarray) -> Topics:
        """A word that only held-out documents have gets each topic's least probability."""
        phi = np.tile(rows.min(axis=0).astype(np.float32), (self.case.tokens.words, 1))
        phi[[int(word[1:]) for word in words]] = rows
        return Topics(phi / phi.sum(axis=0, dtype=np.float64).astype(np.float32), alpha)


def tokens_file(case: Case) -> Path:
    path, documents = case.work / f"{case.corpus}-tokens.parquet", case.tokens.training
    if not path.exists():
        words = pa.array(f"w{word}" for word in range(case.tokens.words))
        offsets = np.cumsum([0, *map(len, documents)], dtype=np.int32)
        tokens = pa.ListArray.from_arrays(offsets, words.take(np.concatenate(documents)))
        table = pa.table({"id": np.arange(len(documents)), "tokens": tokens})
        pq.write_table(table, path, row_group_size=20_000)
    return path


def _timed(module: str, *arguments: object, **environment: str) -> float:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with Stopwatch() as clock:
        subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.DEVNULL)
    return clock.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.parquet files")
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    parser.add_argument("--cases", nargs="+", default=CASES, metavar="NAME:K")
    parser.add_argument("--systems", nargs="+", default=SYSTEMS, choices=SYSTEMS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sweeps", type=int, default=SWEEPS, help="of all but our default runs")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(lda_spark.__path__[0], quiet=1)  # As pip did for the peers.
    print("| Case | System | Seconds | Sampling | Perplexity | NPMI |\n|---|---|--:|--:|--:|--:|")
    for corpus, topics in (case.split(":") for case in options.cases):
        case = Case(options.corpora, options.work, corpus, int(topics))
        measured: dict[str, list[Point]] = defaultdict(list)
        if OURS in options.systems:  # It compiles the kernels for our other runs.
            measured[FIRST_RUN] = [Trial(case, FIRST_RUN, 1, options.sweeps).measured()]
        # The systems take turns, so that a slow spell of the machine hits them all.
        for seed, system in product(range(1, options.seeds + 1), options.systems):
            measured[system].append(Trial(case, system, seed, options.sweeps).measured())
        for system, runs in measured.items():
            means = {key: np.mean([run[key] for run in runs]) for key in runs[0]}
            row = "{seconds:.1f} | {sampling:.1f} | {perplexity:.0f} | {npmi:.3f}".format(**means)
            print(f"| {corpus}, K = {topics} | {system} | {row} |", flush=True)


if __name__ == "__main__":
    main()
