"""On generated corpora: does `select` find the true K, and how often do intervals cover the truth?

python -m benchmarks.recovery [CORPUS ...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.optimize import linear_sum_assignment

import lda_spark

LEVEL = 0.9
PRIORS = {"alpha": 0.1, "beta": 0.05}
CORPORA = {
    "short": {"documents": 5000, "topics": 5, "words": 1000, "length": 12},
    "medium": {"documents": 2000, "topics": 10, "words": 1000, "length": 100},
    "zipf": {"documents": 4000, "topics": 20, "words": 3000, "length": 100, "zipf": 1},
}


def matrix(table: pa.Table, column: str) -> np.ndarray:
    return np.array(table[column].to_pylist())


def coverage(model: lda_spark.Model, fitted: Path, truth: Path) -> dict[str, float]:
    cells = pq.read_table(truth / "topic_words").to_pydict()
    ids, count = model.vocabulary.ids, len(model.topics)
    phi = np.zeros((count, len(ids)))
    for topic, word, probability in zip(*cells.values(), strict=True):
        if word in ids:
            phi[topic, ids[word]] = probability
    estimate = model.topics.phi_rows(np.arange(len(ids))).T
    _, true_topics = linear_sum_assignment(np.sqrt(estimate) @ np.sqrt(phi).T, maximize=True)

    topics = model.tables["topics"]
    top = np.vectorize(ids.get)(matrix(topics, "top_words"))
    words = np.take_along_axis(phi[true_topics], top, axis=1)
    in_words = (matrix(topics, "top_word_lower") <= words) & (
        words <= matrix(topics, "top_word_upper")
    )
    scored = pq.read_table(fitted / "doc_topics").drop_null().sort_by("id")
    theta = matrix(pq.read_table(truth / "doc_topics").sort_by("id"), "weights")
    theta = theta[scored["id"].to_numpy()][:, true_topics]
    inside = (matrix(scored, "weights_lower") <= theta) & (theta <= matrix(scored, "weights_upper"))
    return {
        "all weights": inside.mean(),
        "weights over 0.1": inside[matrix(scored, "weights") > 0.1].mean(),
        "top words": in_words.mean(),
    }


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as work:
        for name in names:
            truth, fitted = Path(work, name), Path(work, f"{name}-model")
            documents = lda_spark.generate(output=truth, **CORPORA[name], **PRIORS)
            true, every_word = CORPORA[name]["topics"], {"min_df": 1, "max_df": 1.0}
            tried = [true // 2, true - 1, true, true + 2, 4 * true]
            result = lda_spark.select(documents, topics=tried, alpha=0.1, folds=3, **every_word)
            curve = {row["topics"]: round(row["perplexity"], 1) for row in result["scores"]}
            print(f"{name}: true K {true}, selected {result['best']['topics']}, {curve}")
            model = lda_spark.train(
                documents, topics=true, output=fitted, intervals=LEVEL, **PRIORS, **every_word
            )
            for what, share in coverage(model, fitted, truth).items():
                print(f"  {LEVEL:.0%} intervals cover {share:.1%} of {what}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(CORPORA))
