"""How well default flags group dirty and short text, as the NMI of top topics with labels.

python -m benchmarks.dirty_text CORPORA footers newsgroups short preparing raw
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import tomotopy
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

import lda_spark
from lda_spark.text.tokenizer import tokenize
from lda_spark.workflows.dry_run import dry_run

SEEDS = (1, 2, 3)
COPIES = 300
SHORT = [
    ("search_snippets", None),
    *((name, 8) for name in ("zh_news10", "de_10kgnad_test", "20ng", "health_tweets")),
    ("search_snippets", 8),
    ("zh_news10", 20),
    ("zh_news10", 60),
    ("de_10kgnad_test", 50),
    ("20ng", 25),
]
FOOTERS = {
    "20ng": "This message and its attachments are confidential and intended solely for the named "
    "recipient. If you received it in error, notify the sender immediately and delete all copies. "
    "Unsubscribe or manage your preferences through our customer portal.",
    "zh_news10": "本文版权归原作者所有，未经书面授权禁止转载、摘编或建立镜像。欢迎关注官方账号，"
    "订阅每日精选资讯，客服热线全天开通，广告合作请联系市场部门。",
}


def labelled(corpora: Path, name: str, words: int | None = None) -> tuple[list[str], list[str]]:
    """With `words`, the first so many of each text, after any mail headers."""
    table = pq.read_table(corpora / f"{name}.parquet")
    texts = table["text"].to_pylist()
    if words and name == "20ng":
        texts = [text.partition("\n\n")[2] for text in texts]
    if words and name == "zh_news10":
        texts = ["".join(text.split())[: 2 * words] for text in texts]
    elif words:
        texts = [" ".join(text.split()[:words]) for text in texts]
    return texts, table["label"].to_pylist()


def trained(texts: list[str], topics: int, seed: int, **flags: object) -> tuple[object, np.ndarray]:
    """The model and each text's `top_topic`, with -1 for none."""
    table = pa.table({"id": range(len(texts)), "text": texts})
    with tempfile.TemporaryDirectory() as folder:
        model = lda_spark.train(table, topics=topics, seed=seed, output=f"{folder}/m", **flags)
        rows = pq.read_table(f"{folder}/m/doc_topics", columns=["id", "top_topic"]).sort_by("id")
    return model, rows["top_topic"].fill_null(-1).to_numpy()


def agreement(texts: list[str], labels: list[str], **flags: object) -> float:
    """Over the texts that have a label, which come first."""
    tops = (trained(texts, len(set(labels)), seed, **flags)[1] for seed in SEEDS)
    return mean(normalized_mutual_info_score(labels, top[: len(labels)]) for top in tops)


def footers(corpora: Path) -> None:
    for name, words in (("zh_news10", None), ("20ng", 60)):
        texts, labels = labelled(corpora, name, words)
        dirty = [
            f"{text}\n\n{FOOTERS[name]}" if n % 3 == 0 else text for n, text in enumerate(texts)
        ]
        dirty += [texts[1]] * COPIES
        kept = agreement(dirty, labels, keep_copies=True, keep_boilerplate=True)
        print(
            f"{name}: clean {agreement(texts, labels):.3f}, dirty {agreement(dirty, labels):.3f}, "
            f"dirty with both steps off {kept:.3f}"
        )


def newsgroups(corpora: Path) -> None:
    """The topics at K = 40 are printed, for a reader to look for junk without a flag."""
    texts, labels = labelled(corpora, "20ng")
    print(f"K = 20: {agreement(texts, labels):.3f}")
    for seed in SEEDS:
        print(trained(texts, 40, seed)[0])


def short(corpora: Path) -> None:
    """The peers get our tokens, with words in two or more texts."""
    print("corpus, words, tokens a text: ours, plain LDA, tomotopy, TF-IDF NMF")
    for name, words in SHORT:
        texts, labels = labelled(corpora, name, words)
        recipe = lda_spark.train(texts, topics=2, iterations=1).vocabulary.recipe
        tokens = tokenize(pa.array(texts), replace(recipe, boilerplate=None)).to_lists()
        plain = {"alpha": 0.1, "keep_copies": True, "keep_boilerplate": True}
        plain |= {"min_df": 5} if len(texts) >= 2000 else {}
        scores = [agreement(texts, labels), agreement(texts, labels, **plain)]
        for peer in (_tomotopy, _nmf):
            tops = (peer(tokens, len(set(labels)), seed) for seed in SEEDS)
            scores.append(mean(normalized_mutual_info_score(labels, top) for top in tops))
        shown = ", ".join(f"{score:.3f}" for score in scores)
        print(f"{name}, {words or 'all'}, {mean(map(len, tokens)):.1f}: {shown}", flush=True)


def _tomotopy(tokens: list[list[str]], topics: int, seed: int) -> np.ndarray:
    model, tops = tomotopy.LDAModel(k=topics, min_df=2, seed=seed), np.full(len(tokens), -1)
    rows = [row for row, words in enumerate(tokens) if words and model.add_doc(words) is not None]
    model.train(300, workers=1)
    tops[rows] = [doc.get_topic_dist().argmax() if len(doc) else -1 for doc in model.docs]
    return tops


def _nmf(tokens: list[list[str]], topics: int, seed: int) -> np.ndarray:
    matrix = TfidfVectorizer(analyzer=list, min_df=2).fit_transform(tokens)
    weights = NMF(topics, random_state=seed).fit_transform(matrix)
    return np.where(matrix.getnnz(axis=1) > 0, weights.argmax(axis=1), -1)


def preparing(corpora: Path) -> None:
    """From IMDB's raw text to its vocabulary, with and without copies and boilerplate."""
    off = {"keep_copies": True, "keep_boilerplate": True}
    for flags in ({}, off) * 3:
        start = time.perf_counter()
        dry_run(corpora / "imdb.parquet", topics=100, **flags)
        print(f"{'off' if flags else 'on'}: {time.perf_counter() - start:.2f} s", flush=True)
    print(dry_run(corpora / "imdb.parquet", topics=100).partition("\n\n")[0])


def raw(corpora: Path) -> None:
    """The whole command at K = 100, from IMDB's raw text and from the same tokens."""
    source = corpora / "imdb.parquet"
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lda_spark", "train", "--topics", "100"]

        def timed(name: str, file: object) -> None:
            start, flags = (
                time.perf_counter(),
                ["--input", str(file), "--output", f"{folder}/{name}"],
            )
            subprocess.run([*command, *flags], check=True, capture_output=True)
            print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)

        timed("text", source)
        vocabulary, table = lda_spark.load_model(f"{folder}/text").vocabulary, pq.read_table(source)
        bags = vocabulary.bags(table["text"])
        words = vocabulary.table["word"].combine_chunks().take(bags.words)
        tokens = pa.ListArray.from_arrays(bags.offsets.astype(np.int32), words)
        pq.write_table(pa.table({"id": table["id"], "tokens": tokens}), f"{folder}/tokens.parquet")
        timed("tokens", f"{folder}/tokens.parquet")


CASES: dict[str, Callable[[Path], None]] = {
    case.__name__: case for case in (footers, newsgroups, short, preparing, raw)
}

if __name__ == "__main__":
    for wanted in sys.argv[2:]:
        CASES[wanted](Path(sys.argv[1]))
