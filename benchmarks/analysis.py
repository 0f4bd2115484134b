"""Are `effects` and `documents` right, and how fast are they?

python -m benchmarks.analysis CORPORA WORK {null,coverage,neighbours,speed,report} ...

CORPORA holds 20ng.parquet. Models and tables are kept in WORK, and used again.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.optimize import linear_sum_assignment
lazy import tomotopy
lazy from sklearn.feature_extraction.text import TfidfVectorizer

import lda_spark
from benchmarks.recovery import CORPORA, PRIORS
from jobs import demo_corpus
from lda_spark.analysis.ranking import Match, nearest
from lda_spark.analysis.trends import Trend, sum_by
from lda_spark.engines.embedded.engine import EmbeddedEngine
from lda_spark.runs.job import Job
from lda_spark.store.tables import write_parts

TESTS, QUERIES, DOCUMENTS = 3_000, 1_000, 1_000_000


def matrix(table: pa.Table) -> np.ndarray:
    return table["weights"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)


def trained(folder: Path, source: Path, **settings: object) -> Path:
    if not folder.exists():
        lda_spark.train(source, output=folder, **settings)
    return folder


def newsgroups(corpora: Path, work: Path) -> Path:
    return trained(work / "ng", corpora / "20ng.parquet", topics=100, keep_columns="label")


def addresses(work: Path) -> Path:
    if not (work / "passages.parquet").exists():
        demo_corpus.main(work / "passages.parquet")
    return trained(
        work / "sotu", work / "passages.parquet", topics=20, keep_columns="year,president"
    )


def scored(model: Path) -> pa.Table:
    return pq.read_table(model / "doc_topics").drop_null().sort_by("id").combine_chunks()


def trend_by(table: pa.Table, groups: np.ndarray, cluster: str | None = None) -> Trend:
    rows = EmbeddedEngine().from_arrow(table.append_column("group", pa.array(groups)))
    return sum_by(rows, "group", matrix(table).mean(axis=0), is_asked_for=True, cluster=cluster)


def null(corpora: Path, work: Path) -> None:
    """How often random groups differ. Clustered groups are drawn for whole sources."""
    random, posts, passages = (
        np.random.default_rng(0),
        scored(newsgroups(corpora, work)),
        scored(addresses(work)),
    )
    designs = [
        ("20 Newsgroups", posts, "id", None),
        ("passages, by year", passages, "year", "year"),
        ("passages, by president", passages, "president", "president"),
        ("passages, by year, without --cluster", passages, "year", None),
    ]
    for name, table, source, cluster in designs:
        _, owners = np.unique(table[source].to_numpy(), return_inverse=True)
        for count in (2, 5, 20):
            draws = range(TESTS // len(table["weights"][0]))
            groups = (random.permutation(owners.max() + 1)[owners] % count for _ in draws)
            trends = [trend_by(table, each, cluster) for each in groups]
            found = np.array([(trend.p_values, trend.slopes.p_values) for trend in trends])
            differences, slopes = (found < 0.05).mean(axis=(0, 2))
            print(f"{name}, {count} groups: {differences:.1%} differ, {slopes:.1%} have a slope")


def coverage(_: Path, work: Path) -> None:
    """Of the true shares: in random groups, and in groups that do differ."""
    for name, shape in CORPORA.items():
        if not (work / name).exists():
            lda_spark.generate(output=work / name, **shape, **PRIORS)
        settings = {"topics": shape["topics"], "min_df": 1, "max_df": 1.0, **PRIORS}
        table = scored(trained(work / f"{name}-model", work / name / "documents", **settings))
        theta = matrix(scored(work / name))[table["id"].to_numpy()]
        theta = theta[:, linear_sum_assignment(matrix(table).T @ theta, maximize=True)[1]]
        random, inside, slopes = np.random.default_rng(0), {"random": [], "planted": []}, []
        for draw in range(40):
            chances = random.random(len(theta))
            trend = trend_by(table, (5 * chances).astype(int))
            inside["random"].append(covered(trend, 1 / shape["topics"]))
            # Documents of one topic tend to come late. A large sample gives the true shares.
            topic = draw % shape["topics"]
            trend = trend_by(table, planted_groups(theta[:, topic], random))
            many = random.dirichlet(np.full(shape["topics"], PRIORS["alpha"]), 50_000)
            groups = planted_groups(many[:, topic], random)
            truth = np.array([many[groups == group].mean(axis=0) for group in range(5)]).T
            inside["planted"].append(covered(trend, truth))
            slopes.append(trend.directions()[topic] == 1)
        shares = ", ".join(
            f"{np.mean(found):.1%} in {kind} groups" for kind, found in inside.items()
        )
        print(f"{name}: the intervals cover {shares}. {sum(slopes)} of 40 slopes are found.")


def planted_groups(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return (5 * random.random(len(weights)) ** (1 / (1 + 2 * weights))).astype(int)


def covered(trend: Trend, truth: np.ndarray | float) -> float:
    return np.mean((trend.lower <= truth) & (truth <= trend.upper))


def neighbours(corpora: Path, work: Path) -> None:
    """How many of a document's ten nearest have its label. All systems get the same tokens."""
    folder = newsgroups(corpora, work)
    table, model = scored(folder), lda_spark.load_model(folder)
    posts = pq.read_table(corpora / "20ng.parquet").to_pydict()
    texts = dict(zip(posts["id"], posts["text"], strict=True))
    bags = model.vocabulary.bags(pa.array([texts[each] for each in table["id"].to_pylist()]))
    tokens = [list(map(str, words.tolist())) for words in np.split(bags.words, bags.offsets[1:-1])]
    labels = np.array(table["label"].to_pylist())
    queries = np.random.default_rng(0).choice(len(table), QUERIES, replace=False)

    def show(name: str, found: np.ndarray) -> None:
        print(f"{name}: {np.mean(labels[found] == labels[queries, None]):.1%}", flush=True)

    def by_cosine(name: str, likeness: np.ndarray) -> None:
        likeness[np.arange(QUERIES), queries] = -1
        show(name, np.argpartition(-likeness, 10, axis=1)[:, :10])

    rows = EmbeddedEngine().from_arrow(table.set_column(0, "id", pa.array(range(len(table)))))
    weights, lengths = matrix(table), table["tokens"].to_pylist()
    owns = (Match(query, lengths[query], 0, bytes(weights[query])) for query in queries)
    show("lda-spark", [[m.id for m in nearest(rows, own.weight_row, 10, own)] for own in owns])

    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(tokens)
    by_cosine("TF-IDF", (vectors[queries] @ vectors.T).toarray())

    peer = tomotopy.LDAModel(k=100, seed=0)
    for words in tokens:
        peer.add_doc(words)
    peer.train(300, workers=1)
    theirs = np.array([document.get_topic_dist() for document in peer.docs])
    for name, points in (("Hellinger", np.sqrt(theirs)), ("cosine", theirs)):
        points = points / np.linalg.norm(points, axis=1, keepdims=True)
        by_cosine(f"tomotopy, {name}", points[queries] @ points.T)


def million_scores(model: Path, folder: Path) -> None:
    """An output of `infer`: the model's own rows, drawn again and again and slightly changed."""
    table, random = scored(model), np.random.default_rng(0)

    def batch(first: int) -> pa.RecordBatch:
        rows = table.take(random.integers(len(table), size=10_000))
        weights = matrix(rows) * random.uniform(0.8, 1.2, matrix(rows).shape)
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        lists = pa.FixedSizeListArray.from_arrays(weights.ravel(), weights.shape[1])
        ids = np.arange(first, first + len(rows))
        return pa.record_batch(
            {
                "id": ids,
                "tokens": rows["tokens"].combine_chunks(),
                "top_topic": weights.argmax(axis=1).astype(np.int32),
            }
            | {"weights": lists.cast(pa.list_(pa.float32())), "source": ids // 20}
            | {"day": np.datetime64("2020-01-01") + (ids // 20 * 7919 % 1500).astype("m8[D]")}
        )

    with Job({"output": folder}) as job, job.output_folder("doc_topics", {}) as output:
        batches = map(batch, range(0, DOCUMENTS, 10_000))
        write_parts(batches, batch(0).schema, output.staged(""), "part")
        output.commit("", {"model_id": lda_spark.load_model(model).model_id})


def seconds(call: Callable[..., object], *arguments: object, **keywords: object) -> float:
    """The better of two."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        call(*arguments, **keywords)
        times.append(time.perf_counter() - start)
    return min(times)


def speed(corpora: Path, work: Path) -> None:
    """In a running Python, and as whole commands, against pyarrow's reading of the table."""
    quiet = {"check": True, "capture_output": True}
    for model, query in ((addresses(work), "gold"), (newsgroups(corpora, work), "shuttle")):
        scores = work / f"{model.name}-million"
        if not scores.exists():
            million_scores(model, scores)
        reading = f"import pyarrow.parquet as pq; pq.read_table({str(scores)!r})"
        inside = seconds(pq.read_table, scores)
        whole = seconds(subprocess.run, [sys.executable, "-c", reading], **quiet)
        print(f"{model.name}: reading takes {inside:.2f} s in Python, {whole:.2f} s as a command")
        for name, settings in [
            ("documents", {"topic": 2}),
            ("documents", {"like": 77}),
            ("documents", {"query": query}),
            ("effects", {"by": "day"}),
            ("effects", {"by": "day", "cluster": "source"}),
        ]:
            flags = [f"--{flag}={value}" for flag, value in settings.items()]
            command = [
                sys.executable,
                "-m",
                "lda_spark",
                name,
                "--model",
                model,
                "--scores",
                scores,
            ]
            called = seconds(getattr(lda_spark, name), model, scores=scores, **settings)
            run = seconds(subprocess.run, [*command, *flags], **quiet)
            print(
                f"  {name} {' '.join(flags)}: {called:.2f} s ({called / inside:.1f} times), "
                f"{run:.2f} s ({run / whole:.1f} times)",
                flush=True,
            )


def report(_: Path, work: Path) -> None:
    """The whole command, with excerpts and trends, on briefly trained models of the passages."""
    addresses(work)
    passages, page = work / "passages.parquet", work / "report.html"
    for topics in (500, 5000):
        model = trained(
            work / f"k{topics}", passages, topics=topics, iterations=10, keep_columns="year"
        )
        flags = ["--model", model, "--input", passages, "--output", page, "--overwrite"]
        start = time.perf_counter()
        run = subprocess.Popen([sys.executable, "-m", "lda_spark", "report", *flags])
        _, status, used = os.wait4(run.pid, 0)
        assert status == 0
        print(
            f"K = {topics}: {time.perf_counter() - start:.1f} s, {used.ru_utime:.1f} s of CPU, "
            f"{used.ru_maxrss / 1e6:.2f} GB, a page of {page.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    for part in sys.argv[3:]:
        parts = {each.__name__: each for each in (null, coverage, neighbours, speed, report)}
        parts[part](Path(sys.argv[1]), Path(sys.argv[2]))
