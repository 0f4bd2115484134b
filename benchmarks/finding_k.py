"""Does `--topics auto` find K, at what cost, and is its tree as good as a direct fit?

python -m benchmarks.finding_k generated [--topics 5 12] [--seeds 10] [--times 10] [--hdp]
python -m benchmarks.finding_k real CORPORA NAME ... [--seeds 5]
python -m benchmarks.finding_k tree CORPORA NAME ... [--seeds 3]
python -m benchmarks.finding_k time CORPORA NAME ...

CORPORA holds NAME.parquet, with the columns `text` and, for `tree`, `label`.
"""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.stats import entropy
from scipy.stats.contingency import crosstab

import lda_spark
from lda_spark.arrays.layout import offsets_of

WORDS, LENGTH, CONCENTRATION = 5000, 100, 100
DOCUMENTS_PER_TOPIC, FEWEST_DOCUMENTS = 150, 1500
HDP_SWEEPS = 300


def generated(topics: int, is_skewed: bool, seed: int, times: int) -> pa.Table:
    """Topics vary around one Zipf vocabulary. Skewed shares fall as 1 / rank."""
    random = np.random.default_rng([seed, topics])
    zipf, shares = 1 / np.arange(1, WORDS + 1), 1 / np.arange(1, topics + 1) ** int(is_skewed)
    phi = random.dirichlet(CONCENTRATION * zipf / zipf.sum(), topics)
    documents = times * max(FEWEST_DOCUMENTS, DOCUMENTS_PER_TOPIC * topics)
    theta = random.dirichlet(min(0.1 * topics, 2) * shares / shares.sum(), documents)
    counts = random.multinomial(random.poisson(LENGTH, documents), theta)
    owners = np.repeat(np.tile(np.arange(documents), topics), counts.T.ravel())
    drawn = (random.choice(WORDS, n, p=own) for n, own in zip(counts.sum(axis=0), phi, strict=True))
    ids = np.concatenate(list(drawn))[np.argsort(owners, kind="stable")]
    words = pa.array([f"w{word}" for word in range(WORDS)]).take(ids)
    return pa.table({"tokens": pa.LargeListArray.from_arrays(offsets_of(counts.sum(1)), words)})


def hdp(documents: pa.Table, seed: int) -> str:
    """With tomotopy's defaults: its live topics, and those with 0.1% of the tokens or more."""
    import tomotopy

    model = tomotopy.HDPModel(seed=seed)
    for tokens in documents["tokens"].to_pylist():
        model.add_doc(tokens)
    model.train(HDP_SWEEPS, workers=1)
    counts = np.array(model.get_count_by_topics())
    return f"{model.live_k} ({np.count_nonzero(counts >= counts.sum() / 1000)})"


def on_generated(options: argparse.Namespace) -> None:
    for topics in options.topics:
        for is_skewed in (False, True):
            found = []
            for seed in range(1, options.seeds + 1):
                documents = generated(topics, is_skewed, seed, options.times)
                if options.hdp:
                    found.append(hdp(documents, seed))
                else:
                    model = lda_spark.train(documents, tokens_column="tokens", seed=seed)
                    found.append(len(model.topics))
            print(f"K = {topics}, {'skewed' if is_skewed else 'even'}: {found}", flush=True)


def on_real(path: Path, seeds: int) -> None:
    for seed in range(1, seeds + 1):
        model = lda_spark.train(path, seed=seed)
        flags = [flag for own in model.table("topics")["flags"].to_pylist() for flag in own]
        faults = flags.count("empty") + flags.count("near-duplicate")
        line = f"{path.stem}, seed {seed}: K = {len(model.topics)}, {faults} empty or duplicate"
        line += f", NPMI {model.manifest.scores['coherence']:.3f}"
        fixed = lda_spark.train(path, seed=seed, topics=len(model.topics))
        print(f"{line}, fixed {fixed.manifest.scores['coherence']:.3f}", flush=True)


def nmi(folder: Path, labels: np.ndarray) -> float:
    """Of the documents' top topics and their labels."""
    rows = pq.read_table(folder / "doc_topics", columns=["id", "top_topic"]).drop_null()
    table = crosstab(rows["top_topic"].to_numpy(), labels[rows["id"].to_numpy()]).count
    apart = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return float(2 * (apart - entropy(table.ravel())) / apart)


def on_tree(path: Path, seeds: int) -> None:
    table = pq.read_table(path)
    kinds, labels = np.unique(table["label"].to_pylist(), return_inverse=True)
    documents = pa.table({"id": np.arange(len(table)), "text": table["text"]})
    for seed in range(1, seeds + 1):
        with tempfile.TemporaryDirectory() as work:
            cut, direct = Path(work, "cut"), Path(work, "direct")
            model = lda_spark.train(documents, seed=seed)
            lda_spark.edit(model, documents, cut=len(kinds), output=cut)
            lda_spark.train(documents, seed=seed, topics=len(kinds), output=direct)
            scores = f"cut {nmi(cut, labels):.3f}, direct {nmi(direct, labels):.3f}"
        print(f"{path.stem}, seed {seed}: K = {len(model.topics)}, NMI {scores}", flush=True)


def seconds(*arguments: object) -> float:
    started, command = time.perf_counter(), [sys.executable, "-m", "lda_spark"]
    subprocess.run([*command, *map(str, arguments)], check=True, capture_output=True)
    return round(time.perf_counter() - started, 2)


def on_time(path: Path, _: int) -> None:
    """Whole commands. Run it twice, so that the kernels are compiled."""
    with tempfile.TemporaryDirectory() as work:
        auto, fixed, edited = (Path(work, name) for name in ("auto", "fixed", "edited"))
        times = {"auto": seconds("train", "--input", path, "--output", auto)}
        topics = len(lda_spark.load_model(auto).topics)
        times["fixed"] = seconds("train", "--input", path, "--output", fixed, "--topics", topics)
        times["topics"] = seconds("topics", "--model", auto)
        times["edit"] = seconds("edit", "--model", auto, "--output", edited, "--merge", "0,1")
    print(f"{path.stem}: K = {topics}, seconds {times}", flush=True)


def main() -> None:
    on_corpora = {"real": on_real, "tree": on_tree, "time": on_time}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["generated", *on_corpora])
    parser.add_argument("corpora", nargs="?", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--topics", nargs="+", type=int, default=[5, 12, 30, 80])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--times", type=int, default=1, help="So many times the documents.")
    parser.add_argument("--hdp", action="store_true", help="Run tomotopy's HDP instead.")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    if options.part == "generated":
        on_generated(options)
    for name in options.names:
        on_corpora[options.part](options.corpora / f"{name}.parquet", options.seeds)


if __name__ == "__main__":
    main()
