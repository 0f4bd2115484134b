"""Whatever is saved in a format comes back with the same ids and texts."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tempfile
from compression import zstd
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import orc

from tests.formats.reading import Reading, json_lines, workbook

AWKWARD = [
    *"ab ,;|\t\n\"'\\{}[]<&%#=é经😀\u2028\x85\ufeff",
    "null",
    "NA",
    "\\n",
    "1.0",
    "id",
    "text",
]
words = st.lists(st.sampled_from(AWKWARD), max_size=8).map("".join)
documents = st.dictionaries(
    words.map("0{}.".format), words.map("{}.".format), min_size=1, max_size=8
)


def as_table(rows):
    return pa.table({"id": list(rows), "text": list(rows.values())})


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([("id", "text"), *rows.items()])
    return text.getvalue()


def as_json(rows, **style):
    return json.dumps(as_table(rows).to_pylist(), **style).encode()


def as_json_lines(rows):
    return json_lines(as_table(rows).to_pylist()).encode()


def saving(make):
    return lambda rows, path: path.write_bytes(make(rows))


WRITERS = {
    "a.parquet": lambda rows, path: pq.write_table(as_table(rows), path, row_group_size=3),
    "a.orc": lambda rows, path: orc.write_table(as_table(rows), path),
    "delta": lambda rows, path: write_deltalake(path, as_table(rows)),
    "a.csv": saving(lambda rows: as_csv(rows).encode("utf-8-sig")),
    "semicolons.csv.gz": saving(lambda rows: gzip.compress(as_csv(rows, delimiter=";").encode())),
    "utf-16.csv.xz": saving(lambda rows: lzma.compress(as_csv(rows).encode("utf-16"))),
    "a.tsv": saving(lambda rows: as_csv(rows, delimiter="\t").encode()),
    "a.jsonl": saving(as_json_lines),
    "a.jsonl.zst": saving(lambda rows: zstd.compress(as_json_lines(rows))),
    "a.json": saving(lambda rows: as_json(rows, indent=1)),
    "a.json.bz2": saving(lambda rows: bz2.compress(as_json(rows, ensure_ascii=False))),
    "a.xlsx": saving(lambda rows: workbook({"A": [("id", "text"), *rows.items()]})),
}
FLAGS = {"utf-16.csv.xz": {"encoding": "utf-16"}, "a.tsv": {"read_option": 'quote="'}}
seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(documents)
def test_tables(name, rows):
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[name](rows, path := Path(folder, name))
        assert Reading()(path, **FLAGS.get(name, {})) == sorted(rows.items())


@seeded
@given(documents)
def test_texts_and_lines(rows):
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{folder}/{name}txt": f".{text}" for name, text in rows.items()}
        for path, text in files.items():
            Path(path).write_text(text)
        assert Reading()(folder) == sorted(files.items())
        lines = [text.replace("\n", " ") for text in files.values()]
        (path := Path(folder, "all")).write_text("\r\n".join(lines))
        expected = [(f"{path}:{number}", line) for number, line in enumerate(lines, 1)]
        assert Reading()(path, format="lines") == expected
