import json
import uuid
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

import lda_spark
from lda_spark.errors import UserError
from lda_spark.settings.source import SourceSettings
from tests.formats.reading import TABLE
from tests.themes import THEMES, texts

DAYS = ["2024-01-01", "2024-01-02"]


def day_rows(seed):
    bodies = texts(THEMES, 20, seed=seed)
    days = pa.array([DAYS[number % 2] for number in range(len(bodies))]).cast(pa.date32())
    return pa.table({"id": range(len(bodies)), "text": bodies, "day": days})


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Overwritten, updated and deleted from, so that its folders hold many dead rows."""
    root = tmp_path_factory.mktemp("lake") / "a 100% table"
    write_deltalake(root.as_uri(), day_rows(1), partition_by=["day"])
    write_deltalake(root.as_uri(), day_rows(2), partition_by=["day"], mode="overwrite")
    DeltaTable(root.as_uri()).create_checkpoint()
    DeltaTable(root.as_uri()).update(new_values={"text": "fish chips"}, predicate="id < 3")
    DeltaTable(root.as_uri()).delete("id % 5 = 4")
    return root


def current(days=DAYS):
    rows = (row for row in day_rows(2).to_pylist() if row["id"] % 5 != 4)
    updated = (row | {"text": "fish chips"} if row["id"] < 3 else row for row in rows)
    return [row for row in updated if str(row["day"]) in days]


def as_tuples(rows):
    return [(row["id"], row["day"], row["text"]) for row in rows]


PATHS = {
    ("",): DAYS,
    ("*",): DAYS,
    ("day=*/*.parquet",): DAYS,
    ("day={2024-01-01,2024-01-02}",): DAYS,
    ("", "day=2024-01-01"): DAYS,
    ("day=2024-01-02/",): DAYS[1:],
    ("day=*-01/*",): DAYS[:1],
}


@pytest.mark.parametrize("paths", PATHS, ids=str)
def test_every_path_gives_the_model_of_the_current_rows(table, tmp_path, paths):
    pq.write_table(pa.Table.from_pylist(current(PATHS[paths])), plain := tmp_path / "a.parquet")
    source = SourceSettings(input=[f"{table}/{path}" for path in paths])
    ours, theirs = (lda_spark.train(one, topics=2, iterations=5) for one in (source, plain))
    assert ours.model_id == theirs.model_id
    assert ours.manifest.documents["read"] == len(current(PATHS[paths]))


def test_nights_on_a_table_are_those_on_plain_folders(table, tmp_path):
    for day in DAYS:
        (folder := tmp_path / f"plain/day={day}").mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(current([day])).drop("day"), folder / "a.parquet")

    def nights(documents, work):
        history, day = f"{documents}/day={{2023-12-31,{DAYS[0]}}}", f"{documents}/day={DAYS[1]}"
        first = lda_spark.train(history, topics=2, iterations=5, output=work / "first")
        second = lda_spark.update(work / "first", day, output=work / "second")
        assert second.model_id != first.model_id
        lda_spark.publish(work / "second", work / "current.json")
        scores = lda_spark.infer(work / "current.json", day).sort_by("id")
        return scores, lda_spark.evaluate(first, day)["perplexity"]

    assert nights(table, tmp_path / "a") == nights(tmp_path / "plain", tmp_path / "b")


def test_a_partition_and_an_earlier_version(read, table):
    assert read(table / f"day={DAYS[1]}", keep_columns="day") == as_tuples(current(DAYS[1:]))
    assert "Version 3 of the Delta table" in read.notes
    first = read(table, keep_columns="day", read_option="versionAsOf=0")
    assert first == as_tuples(day_rows(1).to_pylist())


def test_a_day_with_no_rows_is_empty_and_a_time_names_a_version(read_here, table):
    assert read_here(table / "day=2030-01-01") == []
    assert len(read_here(table, read_option=f"timestampAsOf={datetime.now()}")) == len(current())


def test_a_table_that_only_hadoop_reaches(read_on_spark, table):
    mount = uuid.uuid4().hex
    link = f"fs.viewfs.mounttable.{mount}.link./lake={table.parent.as_uri()}"
    path, condition = f"viewfs://{mount}/lake/{table.name}", f"day = '{DAYS[0]}'"
    rows = read_on_spark(path, read_option=link, where=condition, keep_columns="day")
    assert rows == as_tuples(current(DAYS[:1]))


def test_a_column_that_was_added_is_null_in_older_rows(read, tmp_path):
    write_deltalake(tmp_path, TABLE[:1])
    later = TABLE[1:2].append_column("stars", [[5]])
    write_deltalake(tmp_path, later, mode="append", schema_mode="merge")
    assert [row[1] for row in read(tmp_path, keep_columns="stars")] == [None, 5]


def test_paths_that_cannot_be_honoured_are_refused(read_here, table, save):
    mistakes = {
        (next(table.glob("day=*/*.parquet")),): "is no partition of the Delta table",
        (table / "day=*/part-0*",): "is no partition of the Delta table",
        (table.parent,): "Give --input the table's own path",
        (table, save("a.parquet", TABLE)): "can't be read in one run",
    }
    for paths, message in mistakes.items():
        with pytest.raises(UserError, match=message):
            read_here(*paths)
    with pytest.raises(UserError, match=r"Delta table .* can't be read as of 9"):
        read_here(table, read_option="versionAsOf=9")


def test_deletion_vectors_are_refused_by_name(read, tmp_path):
    write_deltalake(tmp_path, TABLE)
    features = dict.fromkeys(["readerFeatures", "writerFeatures"], ("deletionVectors",))
    protocol = {"minReaderVersion": 3, "minWriterVersion": 7, **features}
    (tmp_path / f"_delta_log/{1:020}.json").write_text(json.dumps({"protocol": protocol}))
    with pytest.raises(
        UserError, match="uses deletion vectors, which only Spark's Delta connector"
    ):
        read(tmp_path)
