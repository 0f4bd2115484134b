"""`report` and `export` on a trained model."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark.cli.main import main
from tests.report.samples import data_of

SEA, FARM = "ship harbour sail anchor ", "wheat barn plough harvest "


def corpus():
    """Ids repeat: each belongs to a document of each theme."""
    rows = [
        {
            "key": n // 2,
            "year": 2000 + n % 2,
            "shelf": "ab"[n % 2],
            "body": (SEA, FARM)[n % 2] * (2 + n // 2 + n % 2),
        }
        for n in range(24)
    ]
    return pa.Table.from_pylist(rows)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    pq.write_table(corpus(), folder / "input.parquet")
    lda_spark.train(
        folder / "input.parquet",
        output=folder / "model",
        topics=2,
        iterations=30,
        text_column="body",
        id_column="key",
        keep_columns="year,body",
    )
    return folder


def run(command, folder, output, *flags):
    return main(list(map(str, [command, "--model", folder / "model", "--output", output, *flags])))


def sea_topic(data):
    ship = data["words"]["spellings"].index("ship")
    return next(k for k, topic in enumerate(data["topics"]) if ship in topic["words"][:4])


def test_without_input_there_are_ids_and_trends_but_no_text(folder, tmp_path):
    assert run("report", folder, tmp_path / "r.html") == 0
    page = (tmp_path / "r.html").read_text()
    data = data_of(page)
    assert "ship harbour" not in page
    assert data["topics"][0]["documents"][0]["id"] == "11"
    assert {"label": "Documents", "term": "", "value": "24"} in data["facts"]
    [trend] = data["trends"]
    assert (trend["labels"], trend["documents"]) == (["2000", "2001"], [12, 12])
    assert trend["shares"][sea_topic(data)] == pytest.approx([1, 0], abs=0.1)


def test_input_gives_excerpts_though_ids_repeat_and_any_column_to_group_by(folder, tmp_path):
    flags = ("--input", folder / "input.parquet", "--by", "Shelf")
    assert run("report", folder, tmp_path / "r.html", *flags) == 0
    data = data_of((tmp_path / "r.html").read_text())
    for number, topic in enumerate(data["topics"]):
        theme = SEA if number == sea_topic(data) else FARM
        assert ["".join(row["excerpt"])[: len(theme)] for row in topic["documents"]] == [theme] * 5
    assert [trend["labels"] for trend in data["trends"]] == [["a", "b"]]


@pytest.mark.parametrize(
    "key", ["1e7 + key", "timestamp_seconds(key + 0.5)", "struct(shelf, key)", "unhex(hex(key))"]
)
def test_ids_that_python_spells_unlike_spark_find_their_excerpts(spark, folder, tmp_path, key):
    documents = spark.read.parquet(str(folder / "input.parquet"))
    documents = documents.selectExpr(f"{key} as id", "body as text")
    model = lda_spark.train(documents, topics=2, iterations=10)
    lda_spark.write_report(model, documents, output=tmp_path / "r.html")
    data = data_of((tmp_path / "r.html").read_text())
    assert ["excerpt" in row for t in data["topics"] for row in t["documents"]] == [True] * 10


def test_other_documents_under_the_same_ids_give_no_excerpts(folder, tmp_path, caplog):
    other = pa.table({"key": range(12), "body": ["ship wheat"] * 12})
    model = lda_spark.load_model(folder / "model")
    lda_spark.write_report(model, other, output=tmp_path / "r.html")
    data = data_of((tmp_path / "r.html").read_text())
    assert not any("excerpt" in row for topic in data["topics"] for row in topic["documents"])
    assert "10 of the 10 typical documents aren't in the input" in caplog.text


def test_texts_in_memory_give_excerpts_with_the_topics_words_marked(tmp_path):
    texts = [f"The {row['body']}" for row in corpus().to_pylist()]
    model = lda_spark.train(texts, topics=2, iterations=30)
    lda_spark.write_report(model, texts, output=tmp_path / "r.html")
    data = data_of((tmp_path / "r.html").read_text())
    excerpt = data["topics"][sea_topic(data)]["documents"][0]["excerpt"]
    assert (excerpt[0], set(excerpt[1::2])) == ("The ", set(SEA.split()))


def test_after_an_update_each_share_says_what_it_covers(folder, tmp_path):
    day = corpus().set_column(3, "body", pa.array([SEA * (n + 30) for n in range(24)]))
    lda_spark.update(folder / "model", day, output=tmp_path / "model", keep_columns="year")
    assert run("report", tmp_path, tmp_path / "r.html") == 0
    data = data_of((tmp_path / "r.html").read_text())
    assert data["topics"][0]["facts"][0]["label"] == "Share, with earlier updates"
    assert data["trends"][0]["covers"] == "documents of this update alone"


def test_a_column_that_was_not_kept(folder, tmp_path, capsys):
    assert run("report", folder, tmp_path / "r.html", "--by", "shelf") == 2
    assert "no column 'shelf': it has only 'year', 'body'" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "flags"), [("report", ["--no-trends"]), ("export", ["--to", "numpy"])]
)
def test_only_overwrite_replaces_a_file(folder, tmp_path, capsys, command, flags):
    file = tmp_path / "file"
    file.write_text("mine")
    assert run(command, folder, file, *flags) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert file.read_text() == "mine"
    assert run(command, folder, file, *flags, "--overwrite") == 0
    assert file.read_bytes() != b"mine"
    assert run(command, folder, file, *flags) == 0, "A scheduler's retry is a success."
    assert list(tmp_path.iterdir()) == [file]


def test_neither_a_folder_nor_a_models_file_is_replaced(folder):
    part = next((folder / "model/topics").glob("part-*"))
    for output in (folder / "model", folder / "model/manifest.json", part, part / "below"):
        assert run("export", folder, output, "--to", "csv", "--overwrite") == 2
    assert len(lda_spark.load_model(folder / "model").topics) == 2


def test_local_files_need_no_spark(folder, tmp_path):
    script = f"""
import sys, lda_spark
lda_spark.export({str(folder / "model")!r}, to="csv", output="topics.csv")
assert "plotly" not in sys.modules
lda_spark.write_report({str(folder / "model")!r}, output="report.html")
assert "pyspark" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "harbour" in (tmp_path / "topics.csv").read_text()
    assert (tmp_path / "report.html").exists()
