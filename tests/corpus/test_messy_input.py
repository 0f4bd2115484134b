"""From the files that people have to a model, through the command line."""

import json
from collections import Counter

import pandas as pd
import pyarrow.parquet as pq
import pytest

from lda_spark.cli.main import main

TEXTS = [
    'Cats, dogs and "hamsters"\nare pets in New York',
    "Stocks, bonds and the café's shares\nin New York",
    "我们的经\n济和教育在发展了，这也是问题",
    "हिन्दी किताबें cafe\u0301",
    None,
    "",
    "the and of",
    "cats chase dogs",
    "bonds beat stocks",
    "dogs " * 1_000_000,
]
TABLE = pd.DataFrame({"id": ["007", "007", None, *"3456789"], "text": TEXTS})
FLAGS = ["--topics", "2", "--iterations", "3", "--phrases", "--phrase-min-count", "2"]


def train(source, output, *flags):
    return main(["train", "--input", str(source), "--output", str(output), *FLAGS, *flags])


def manifest(model):
    return json.loads((model / "manifest.json").read_text())


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("messy")
    TABLE.to_parquet(folder / "in.parquet")
    assert train(folder / "in.parquet", folder / "model") == 0
    return folder / "model"


def test_every_row_is_kept_with_its_id_and_the_empty_ones_are_counted(model):
    rows = pq.read_table(model / "doc_topics").to_pylist()
    assert Counter(row["id"] for row in rows) == Counter(["007", "007", None, *"3456789"])
    assert sorted(row["id"] for row in rows if row["weights"] is None) == ["4", "5", "6"]
    assert manifest(model)["documents"] == {"read": 10, "empty": 3, "held_out": 0, "used": 7}
    assert max(row["tokens"] for row in rows) == 1_000_000


def test_words_come_out_whole_in_one_spelling(model):
    counts = {row["word"]: row["count"] for row in pq.read_table(model / "vocabulary").to_pylist()}
    assert {"经济", "教育", "हिन्दी", "किताबें", "new_york"} <= set(counts)
    assert counts["café"] == 2


def test_a_spreadsheets_csv_gives_the_same_model_as_parquet(model, tmp_path):
    rows = TABLE[::-1].rename(columns=str.title).to_csv(sep=";").replace("\n", "\r\n")
    (tmp_path / "in.csv").write_bytes(f"Reviews\r\n\r\n{rows}".encode("utf-8-sig"))
    assert train(tmp_path / "in.csv", tmp_path / "model") == 0
    assert manifest(tmp_path / "model")["model_id"] == manifest(model)["model_id"]


def test_infer_repeats_the_recipe_and_ids_lead_back_to_the_row(model, tmp_path):
    source = tmp_path / "new.txt"
    source.write_text("NEW YORK\nunheard words\n")
    flags = ["--model", model, "--input", source, "--format", "lines", "--output", tmp_path / "out"]
    assert main(["infer", *map(str, flags)]) == 0
    rows = pq.read_table(tmp_path / "out").sort_by("id").to_pylist()
    assert [(row["id"], row["tokens"]) for row in rows] == [(f"{source}:1", 1), (f"{source}:2", 0)]
    assert rows[1]["weights"] is None


def test_training_on_no_documents_names_the_path(tmp_path, capsys):
    (tmp_path / "monday").mkdir()
    assert train(tmp_path / "monday", tmp_path / "model") == 2
    assert f"{tmp_path / 'monday'} has no documents" in capsys.readouterr().err


def test_a_dry_run_reports_and_writes_nothing(tmp_path, capsys):
    source = tmp_path / "in.csv"
    source.write_text("text\nThe fish at http://example.org\nfish and chips\n")
    flags = ["--input", source, "--output", tmp_path / "model", "--topics", 2, "--min-df", 2]
    assert main(["train", "--dry-run", *map(str, flags)]) == 0
    report = capsys.readouterr().out
    for expected in [
        "Documents: 2 read, 2 used.",
        f"{source}:1: The fish at http://example.org\n    -> fish\n",
        "Vocabulary: 1. Tokens: 2. Most frequent:\n  fish 2\n",
        "1            in too few documents (--min-df)\n",
        "1            URL",
        "the driver: about",
    ]:
        assert expected in report
    assert not (tmp_path / "model").exists()
