"""How well default flags group dirty and short text, as the NMI of top topics with labels.

python -m benchmarks.dirty_text CORPORA footers newsgroups short inflections preparing
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.metrics import normalized_mutual_info_score

import lda_spark

SEEDS = (1, 2, 3)
COPIES = 300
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
    texts, labels = labelled(corpora, "20ng")
    print(f"K = 20: {agreement(texts, labels):.3f}")
    for seed in SEEDS:
        print(trained(texts, 40, seed)[0])


CASES: dict[str, Callable[[Path], None]] = {case.__name__: case for case in (footers, newsgroups)}

if __name__ == "__main__":
    for wanted in sys.argv[2:]:
        CASES[wanted](Path(sys.argv[1]))
