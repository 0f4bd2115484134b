"""A corpus saved in each format that we read, at any size."""

import csv
import gzip
import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import write_deltalake
from pyarrow import orc

from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize

Writer = Callable[[pa.Table, Path], None]
"""Writes a table (`id`, `text`) to the path."""

TEXTS_IN_A_FILE = 10


def _tokens(table: pa.Table) -> list[list[str]]:
    return tokenize(table["text"], TextRecipe().with_languages(["en"])).to_lists()


def _parquet(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, row_group_size=10_000)


def _token_lists(table: pa.Table, path: Path) -> None:
    _parquet(pa.table({"id": table["id"], "tokens": _tokens(table)}), path)


def _orc(table: pa.Table, path: Path) -> None:
    orc.write_table(table, path, compression="snappy")


def _delta(table: pa.Table, path: Path) -> None:
    write_deltalake(path, table)


def _csv(table: pa.Table, path: Path, encoding: str = "utf-8") -> None:
    opener = partial(gzip.open, compresslevel=1) if path.suffix == ".gz" else open
    with opener(path, "wt", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, table.column_names)
        writer.writeheader()
        writer.writerows(table.to_pylist())


def _json_lines(table: pa.Table, path: Path) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in table.to_pylist())


def _json_array(table: pa.Table, path: Path) -> None:
    with path.open("w") as file:
        for index, record in enumerate(table.to_pylist()):
            file.write(("," if index else "[") + json.dumps(record))
        file.write("]")


def _lines(table: pa.Table, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(row["text"].split()) + "\n" for row in table.to_pylist())


def _text_files(table: pa.Table, path: Path) -> None:
    path.mkdir()
    texts = table["text"].to_pylist()
    for start in range(0, len(texts), TEXTS_IN_A_FILE):
        text = "\n".join(texts[start : start + TEXTS_IN_A_FILE])
        (path / f"{start}.txt").write_text(text, encoding="utf-8")


def _bags(table: pa.Table, path: Path) -> tuple[list[Counter[int]], int]:
    """Word counts by document, and the vocabulary's size. Its file is `path` + `.words`."""
    ids: dict[str, int] = {}
    bags = [Counter(ids.setdefault(word, len(ids)) for word in words) for words in _tokens(table)]
    Path(f"{path}.words").write_text("\n".join(ids), encoding="utf-8")
    return bags, len(ids)


def _uci(table: pa.Table, path: Path) -> None:
    bags, size = _bags(table, path)
    entries = [["", *(f" {word + 1} {count}\n" for word, count in bag.items())] for bag in bags]
    with path.open("w") as file:
        file.write(f"{len(bags)}\n{size}\n{sum(map(len, bags))}\n")
        file.writelines(str(number).join(lines) for number, lines in enumerate(entries, 1))


def _ldac(table: pa.Table, path: Path) -> None:
    bags, _ = _bags(table, path)
    lines = [f"{len(bag)} {' '.join(f'{w}:{n}' for w, n in bag.items())}\n" for bag in bags]
    with path.open("w") as file:
        file.writelines(lines)


WRITERS: dict[str, Writer] = {
    "parquet": _parquet,
    "tokens.parquet": _token_lists,
    "orc": _orc,
    "delta": _delta,
    "csv": _csv,
    "gb18030.csv.gz": partial(_csv, encoding="GB18030"),
    "jsonl": _json_lines,
    "json": _json_array,
    "lines": _lines,
    "texts": _text_files,
    "uci": _uci,
    "ldac": _ldac,
}


def saved(corpus: Path, form: str, documents: int, work: Path) -> Path:
    """So many of the corpus's documents, repeated if need be. It is written once per `work`."""
    path = work / f"{corpus.stem}-{documents}.{form}"
    done = Path(f"{path}.done")
    if not done.exists():
        work.mkdir(parents=True, exist_ok=True)
        table = pq.read_table(corpus, columns=["id", "text"])
        repeated = pa.concat_tables([table] * -(-documents // len(table)))
        WRITERS[form](repeated.slice(0, documents), path)
        done.touch()
    return path
