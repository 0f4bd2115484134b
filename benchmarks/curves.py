"""Quality against time for one system on one case, kept in a work folder as it is measured."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.peers import Progress, Trial, run_mallet, run_tomotopy, run_topica
from benchmarks.quality import Evaluator
from benchmarks.tokens import Tokens, load_tokens

PERPLEXITY_MARGIN = 1.005
NPMI_MARGIN = 0.015

Point = dict[str, float]
System = Callable[[Trial], Progress]


def reaches(point: Point, mark: Point) -> bool:
    return (
        point["perplexity"] <= mark["perplexity"] * PERPLEXITY_MARGIN
        and point["npmi"] >= mark["npmi"] - NPMI_MARGIN
    )


@dataclass(frozen=True)
class Case:
    corpora: Path
    work: Path
    corpus: str
    topics: int
    max_seeds: int = 5

    @cached_property
    def tokens(self) -> Tokens:
        return load_tokens(self.corpora, self.corpus, self.work)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.tokens)

    @property
    def seeds(self) -> range:
        return range(1, 6 if self.topics <= 20 else 4)[: self.max_seeds]

    def curve(
        self, name: str, system: System, stops: tuple[int, ...], seeds: range, limit: float = np.inf
    ) -> list[Point]:
        """Means over the seeds. A run ends at the first stop past `limit` seconds."""
        runs = [self._run(name, system, stops, seed, limit) for seed in seeds]
        return [
            {key: float(np.mean([point[key] for point in points])) for key in points[0]}
            for points in zip(*runs, strict=False)
        ]

    def _run(
        self, name: str, system: System, stops: tuple[int, ...], seed: int, limit: float
    ) -> list[Point]:
        saved = self.work / f"{self.corpus}-{self.topics}-{name}-{seed}.json"
        if not saved.exists():
            points = []
            progress = system(Trial(self.tokens, self.topics, seed, stops))
            for sweeps, (seconds, topics) in zip(stops, progress, strict=True):
                points.append(
                    {"sweeps": sweeps, "seconds": seconds, **self.evaluator.scores(topics)}
                )
                if seconds > limit:
                    break
            saved.write_text(json.dumps(points))
        return json.loads(saved.read_text())

    def peer_curves(self, names: Collection[str]) -> dict[str, list[Point]]:
        """The first peer's last point is the mark.

        The others get as long as it took, and further seeds only if their first comes near.
        """
        peers = {"tomotopy": run_tomotopy, "topica": run_topica, "MALLET": run_mallet}
        first, stops = "tomotopy", (50, 100, 150, 175, 200, 225, 250, 275, 300)
        if self.topics >= 1000:
            first, stops = "MALLET", (20, 40, 60, 80, 90, 100)
        setter = self.curve(first, peers.pop(first), stops, self.seeds)
        limit = next(point["seconds"] for point in setter if reaches(point, setter[-1]))
        curves, stops = {first: setter}, (*stops, 2 * stops[-1])
        for name in filter(names.__contains__, peers):
            curves[name] = self.curve(name, peers[name], stops, self.seeds[:1], limit)
            if any(
                p["seconds"] < limit and p["perplexity"] < 1.015 * setter[-1]["perplexity"]
                for p in curves[name]
            ):
                curves[name] = self.curve(name, peers[name], stops, self.seeds, limit)
        return curves
