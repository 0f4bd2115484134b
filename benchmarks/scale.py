"""Generate a very large corpus and train on it in Spark, watching memory. Prints JSON."""

import argparse
import json
import logging
import tempfile
from pathlib import Path

import numpy as np
import psutil

import lda_spark
from benchmarks.planted import FOUND, matches, true_phi
from benchmarks.processes import peaks_of, resident_memory
from lda_spark.model.generation import Process
from lda_spark.settings.generation import GenerateSettings

CASES = {
    "billion": (
        {"documents": 4_000_000, "length": 250, "topics": 100, "words": 30_000},
        {},
    ),
    "wide": (
        {"documents": 250_000, "length": 200, "topics": 1000, "words": 1_000_000, "beta": 0.001},
        {"iterations": 3},
    ),
    "deep": (
        {"documents": 50_000, "length": 1000, "topics": 10_000, "words": 100_000, "beta": 0.001},
        {"iterations": 3},
    ),
}


def recovered(model: lda_spark.Model, shape: dict[str, float]) -> int:
    words = [int(word[1:]) for word in model.vocabulary.words]
    true = true_phi(Process.draw(GenerateSettings(**shape)))[:, words]
    return int((matches(true, model.topics.phi_rows(np.arange(len(words))).T) >= FOUND).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the corpus, which is kept")
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--share", type=float, default=1, help="of the case's documents")
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    (shape, settings), corpus = CASES[given.case], given.work / f"{given.case}-{given.share:g}"
    shape |= {"documents": int(shape["documents"] * given.share), "zipf": 0.5}
    documents = lda_spark.generate(output=corpus, doc_topics=False, **shape)
    with (
        tempfile.TemporaryDirectory(dir=given.work) as output,
        peaks_of(lambda: resident_memory(psutil.Process())) as peaks,
    ):
        model = lda_spark.train(
            documents,
            engine="spark",
            output=output,
            topics=shape["topics"],
            min_df=1,
            max_vocabulary=shape["words"],
            doc_topics=False,
            **settings,
        )
    history = model.tables["history"].to_pydict()
    seconds, sampled = np.array(history["seconds"]), np.array(history["sampled"])
    sweep = float(np.median(seconds[sampled == 1]))
    figures = {
        "tokens": model.manifest.tokens,
        "words": len(model.vocabulary),
        "seconds": model.manifest.seconds,
        "stages": {f"{s:.3f}": seconds[sampled == s].round(1).tolist()[-8:] for s in set(sampled)},
        "median full sweep": round(sweep, 2),
        "sampling in full sweeps": round(model.manifest.seconds["sampling"] / sweep, 1),
        "GB": peaks,
    }
    print(json.dumps(figures | ({} if settings else {"recovered": recovered(model, shape)})))


if __name__ == "__main__":
    main()
