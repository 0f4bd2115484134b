"""What only Spark reads, and the ways in which it shares files among its tasks."""

import gzip
import json
import os
import subprocess
import sys
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake
from pyarrow import orc

from lda_spark.engines.spark.hadoop import locate
from lda_spark.engines.spark.sources import feeds, scans
from lda_spark.errors import UserError
from lda_spark.formats.listing import find_files
from lda_spark.store.object_stores import ObjectLocation
from tests.formats import conftest as fixtures
from tests.formats.reading import CSV, JSON_LINES, RECORDS, ROWS, TABLE, Reading, json_lines

read_on_spark, save = fixtures.read_on_spark, fixtures.save

NUMBERED = [{"text": f"row {number}"} for number in range(1, 41)]


@pytest.fixture
def lake(spark, tmp_path):
    """The address at which only Hadoop finds the test's folder."""
    mount = uuid.uuid4().hex
    settings = {
        f"fs.viewfs.mounttable.{mount}.link./data": tmp_path.as_uri(),
        "spark.sql.files.maxPartitionBytes": "300",
    }
    for name, value in settings.items():
        spark.conf.set(name, value)
    yield f"viewfs://{mount}/data"
    for name in settings:
        spark.conf.unset(name)


@pytest.fixture
def small_shares(monkeypatch):
    monkeypatch.setattr(feeds, "BYTES_PER_TASK", 300)
    monkeypatch.setattr(feeds, "LEAST_SHARE", 100)


def test_where_filters_by_partitions_and_columns(read_on_spark, save, tmp_path):
    for index, folder in enumerate(["a/day=1", "a/day=2", "b/day=2"]):
        save(f"{folder}/part.parquet", TABLE[index : index + 1].append_column("n", [[index]]))
    assert read_on_spark(tmp_path / "a", tmp_path / "b", where="day = 2 and n < 2") == ROWS[1:2]
    path = save("a.csv", "id,text,Sent at\n1,fish,2023\n2,chips,2024\n")
    assert read_on_spark(path, where="`Sent at` = '2024'") == [("2", "chips")]
    with pytest.raises(UserError, match=r"--where: .*year.*'id', 'text', 'Sent at'"):
        read_on_spark(path, where="year > 1")


@pytest.mark.parametrize("name", ["a b+c.parquet", "a:b.parquet", "a.orc", "a.jsonl"])
def test_ids_lead_back_to_the_row_of_a_shared_file(read_on_spark, tmp_path, small_shares, name):
    path, table = tmp_path / name, pa.Table.from_pylist(NUMBERED)
    if name.endswith("parquet"):
        pq.write_table(table, path, row_group_size=15)
    elif name.endswith("orc"):
        orc.write_table(table, path)
    else:
        path.write_text(json_lines(NUMBERED).replace("\n", "\n\n", 3))
    rows = read_on_spark(path, where="text != 'row 2'")
    assert rows == sorted((f"{path}:{n}", f"row {n}") for n in range(1, 41) if n != 2)
    assert "--id-column" in read_on_spark.notes


def test_hadoop_shares_json_lines_and_a_bad_one_is_named(read_on_spark, save, lake, small_shares):
    save("a.jsonl", "\n".join(map(json.dumps, NUMBERED)).replace("\n", "\n\n", 1) + "\n{broken")
    rows = read_on_spark(f"{lake}/a.jsonl", skip_bad_rows=True)
    assert rows == sorted((f"{lake}/a.jsonl:{n}", f"row {n}") for n in range(1, 41))
    assert "a.jsonl line 42 isn't valid JSON" in read_on_spark.notes


def test_hadoop_streams_the_very_bytes_of_any_file(spark, save, lake):
    noise = bytes(range(256)) * 9
    contents = {"a.gz": noise, "b.zst": noise + b"\n", "c": b"\r\n" * 400, "d.txt": b"", "e": b"\n"}
    for name, content in contents.items():
        save(name, content)

    def copy(streams):
        return (pa.record_batch({"n": [f.location.name], "b": [raw.read()]}) for f, raw in streams)

    files = find_files([lake], {}, lambda path: locate(path, spark)).files
    rows = feeds.Feed(spark, 2, files, {}).run(copy, "n string, b binary").collect()
    assert sorted(map(tuple, rows)) == list(contents.items())


def test_files_that_only_hadoop_can_open(read_on_spark, save, tmp_path, lake):
    save("a.csv.gz", gzip.compress(CSV.encode()))
    mount = f"fs.viewfs.mounttable.lake.link./data={tmp_path.as_uri()}"
    assert read_on_spark("viewfs://lake/data/a.csv.gz", read_option=mount) == ROWS
    save("a.json", "\ufeff" + json.dumps(RECORDS))
    assert read_on_spark(f"{lake}/a.json") == ROWS
    save("_a.csv", CSV)
    with pytest.raises(UserError, match="Spark passes over files whose names start with _"):
        read_on_spark(f"{lake}/_a.csv")
    save("days/a.parquet", TABLE)
    assert [row[1] for row in read_on_spark(f"{lake}/days", keep_columns="folder")] == ["days"] * 3


def test_a_job_finds_the_file_that_lacks_a_column(read_on_spark, save, lake, monkeypatch):
    monkeypatch.setattr(scans, "_MOST_FOOTERS_THROUGH_HADOOP", 1)
    for name in "abc":
        save(f"{name}.parquet", TABLE.rename_columns({"text": "body"}) if name == "b" else TABLE)
    with pytest.raises(UserError, match=r"b\.parquet lacks the column 'text'"):
        read_on_spark(lake)


def test_a_catalog_table_and_sparks_own_sources(spark, read_on_spark, save):
    spark.read.parquet(str(save("a.parquet", TABLE))).createOrReplaceTempView("saved_reviews")
    assert read_on_spark("saved_reviews", format="table", where="id > '007'") == ROWS[1:]
    source = "org.apache.spark.sql.execution.datasources.csv.CSVFileFormat"
    path = save("a.dat", "kind#text\n1#fish\n")
    rows = read_on_spark(path, format=source, read_option=["header=true", "sep=#"])
    assert rows == [(f"{path}:1", "fish")]
    path = save("a.jsonl", JSON_LINES.replace('"007"', "007"))
    options = ["allowNumericLeadingZeros=true", "primitivesAsString=true"]
    assert read_on_spark(path, read_option=options) == ROWS
    with pytest.raises(UserError, match="no format 'spreadsheet'"):
        read_on_spark(path, format="spreadsheet")


def test_a_failure_shows_no_credential(read_on_spark):
    with pytest.raises(UserError) as failure:
        read_on_spark("jdbc:none:x?password=hunter2", format="jdbc", read_option="dbtable=reviews")
    assert "jdbc:none:x" in str(failure.value)
    assert "hunter2" not in str(failure.value)


def saved_in_every_way(save, folder):
    for name, content in {
        "a.csv": CSV,
        "a.jsonl": JSON_LINES * 9,
        "day=1/a.parquet": TABLE,
    }.items():
        save(name, content)
    write_deltalake(folder / "table", TABLE[:1])
    write_deltalake(folder / "table", TABLE, mode="overwrite")
    return {"a.csv": ROWS, "a.jsonl": sorted(ROWS * 9), "day=*": ROWS, "table": ROWS}


def test_an_object_store_on_both_engines(read_on_spark, save, tmp_path, s3, small_shares):
    expected = saved_in_every_way(save, tmp_path)
    for file in filter(os.path.isfile, tmp_path.rglob("*")):
        ObjectLocation(f"{s3}/{file.relative_to(tmp_path)}").write(file.read_bytes())
    for path, rows in expected.items():
        assert Reading()(f"{s3}/{path}") == read_on_spark(f"{s3}/{path}") == rows
    assert Reading()(f"{s3}/table", read_option="versionAsOf=0") == ROWS[:1]


def test_spark_connect(connect, save, tmp_path, small_shares):
    read = Reading(connect)
    for path, rows in saved_in_every_way(save, tmp_path).items():
        assert read(tmp_path / path) == rows
    path = save("b.parquet", TABLE.rename_columns(["key", "text"]))
    assert read(path, where="key = '008'") == [(f"{path}:2", ROWS[1][1])]
    mistakes = {
        "--where: .*year": {"where": "year > 1"},
        "no format 'spreadsheet'": {"format": "spreadsheet", "id_column": "id"},
        r"bad\.csv line 2 has 3 fields": {},
    }
    for message, flags in mistakes.items():
        with pytest.raises(UserError, match=message):
            read(save("bad.csv", "id,text\n1,a,b\n"), **flags)


COUNT_WITH_A_SMALL_HEAP = """
import sys
from pyspark.sql import SparkSession
from lda_spark.engines.spark.classic import ClassicEngine
from lda_spark.settings.source import ColumnSettings, SourceSettings

spark = SparkSession.builder.master("local[1]").config("spark.driver.memory", "480m").getOrCreate()
mount = f"fs.viewfs.mounttable.lake.link./data={sys.argv[1]}"
source = SourceSettings(input="viewfs://lake/data/a.csv", read_option=mount)
print(ClassicEngine(spark).read(source, ColumnSettings()).to_native().count())
"""


def test_a_remote_file_that_is_larger_than_the_heap_is_streamed(tmp_path):
    with (tmp_path / "a.csv").open("w") as file:
        file.writelines(["id,text\n", *[f"1,{'fish ' * 1000}\n"] * 110_000])
    variables = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    command = [sys.executable, "-c", COUNT_WITH_A_SMALL_HEAP, tmp_path.as_uri()]
    try:
        assert subprocess.check_output(command, env=os.environ | variables).strip() == b"110000"
    finally:
        (tmp_path / "a.csv").unlink()
