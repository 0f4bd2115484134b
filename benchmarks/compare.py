"""Time to the same quality, beside the peers: a table on stdout and a plot in the work folder."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt

from benchmarks.curves import Case, Point, System, reaches
from benchmarks.mllib import run_mllib_em, run_mllib_online
from benchmarks.timed import run_as_spark_jobs, run_on_threads

CASES = ["imdb:100", "20ng:100", "20ng:20", "health_tweets:50", "20ng:1000", "imdb:20", "imdb:1000"]
SWEEPS = [20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 100, 120, 150, 200, 300]
PEERS = ["tomotopy", "topica", "MALLET", "MLlib"]
WITH_MLLIB = ("20ng", 100)
OURS = {"lda-spark, threads": run_on_threads, "lda-spark, Spark jobs": run_as_spark_jobs}

Curves = dict[str, list[Point]]


def measure(case: Case, sweeps: list[int], peers: list[str], with_jobs: bool) -> Curves:
    """The first curve's last point is the mark."""
    curves = case.peer_curves(peers)
    mark = next(iter(curves.values()))[-1]
    if (case.corpus, case.topics) == WITH_MLLIB and "MLlib" in peers:
        curves["MLlib EM"] = case.curve("MLlib EM", run_mllib_em, (50,), range(1, 2))
        curves["MLlib online"] = case.curve("MLlib online", run_mllib_online, (100,), range(1, 2))

    def point(name: str, system: System, count: int) -> Point:
        return case.curve(f"{name} {count}", system, (count,), case.seeds)[0]

    threads, jobs = OURS.items()
    curve = curves[threads[0]] = []
    for count in sweeps:
        curve.append(point(*threads, count))
        if reaches(curve[-1], mark):
            break
    if with_jobs:  # The bits are the same, so only the last length is worth timing.
        curves[jobs[0]] = [point(*jobs, count)]
    return curves


def table_rows(case: Case, curves: Curves) -> list[str]:
    mark = next(iter(curves.values()))[-1]
    reached = {name: _first(curve, mark) for name, curve in curves.items()}
    best = min(p["seconds"] for name, p in reached.items() if p and name not in OURS)
    rows = []
    for name, curve in curves.items():
        point = reached[name] or curve[-1]
        verdict = f"{best / point['seconds']:.1f}×" if reached[name] else "not reached"
        if name == "MLlib EM" and (ours := _first(curves[next(iter(OURS))], point)):
            verdict += f"; we reach its quality {point['seconds'] / ours['seconds']:.0f}× sooner"
        rows.append(
            f"| {case.corpus}, K = {case.topics} | {name} | {point['sweeps']:.0f} "
            f"| {point['seconds']:.1f} | {point['perplexity']:.0f} | {point['npmi']:.3f} "
            f"| {verdict} |"
        )
    return rows


def plot(measured: dict[Case, Curves], path: Path) -> None:
    columns = min(len(measured), 4)
    rows = -(-len(measured) // columns)
    figure, panels = plt.subplots(
        rows, columns, figsize=(4 * columns, 3.2 * rows), squeeze=False, layout="constrained"
    )
    colours: dict[str, str] = {}
    lines = {}
    for panel, (case, curves) in zip(panels.flat, measured.items(), strict=False):
        mark = next(iter(curves.values()))[-1]["perplexity"]
        for name, curve in curves.items():
            seconds, perplexity = (
                [point[key] for point in curve] for key in ("seconds", "perplexity")
            )
            colour = colours.setdefault(name, f"C{len(colours)}")
            [lines[name]] = panel.plot(seconds, perplexity, "o-", color=colour, markersize=4)
        panel.axhline(mark, color="grey", linestyle=":")
        panel.set(
            title=f"{case.corpus}, K = {case.topics}", xscale="log", ylim=(0.96 * mark, 1.15 * mark)
        )
        panel.set(xlabel="seconds", ylabel="held-out perplexity", xlim=(1, 300))
        panel.xaxis.set_major_formatter("{x:g}")
    for panel in panels.flat[len(measured) :]:
        panel.set_visible(False)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=len(lines))
    figure.savefig(path, dpi=80)


def _first(curve: list[Point], mark: Point) -> Point | None:
    return next((point for point in curve if reaches(point, mark)), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.parquet files")
    parser.add_argument(
        "--work", type=Path, default=Path("build/bench"), help="keeps finished runs"
    )
    parser.add_argument(
        "--cases",
        nargs="+",
        default=CASES,
        metavar="NAME:K[:SEEDS[:SWEEPS,...]]",
        help="SEEDS caps the seeds, and SWEEPS are the lengths of run to try",
    )
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--no-jobs", action="store_true", help="time our threads only")
    arguments = parser.parse_args()
    print(
        "| Case | System | Sweeps | Seconds | Perplexity | NPMI | Speed against the fastest peer |"
    )
    print("|---|---|--:|--:|--:|--:|---|")
    measured = {}
    for given in arguments.cases:
        corpus, topics, *rest = given.split(":")
        case = Case(arguments.corpora, arguments.work, corpus, int(topics), *map(int, rest[:1]))
        sweeps = list(map(int, rest[1].split(","))) if rest[1:] else SWEEPS
        measured[case] = measure(case, sweeps, arguments.peers, not arguments.no_jobs)
        print("\n".join(table_rows(case, measured[case])), flush=True)
    plot(measured, arguments.work / "quality.png")


if __name__ == "__main__":
    main()
