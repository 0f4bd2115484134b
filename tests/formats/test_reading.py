import gzip
import json
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from lda_spark.corpus.documents import select_documents
from lda_spark.engines.spark.sources import explain_read_errors, read_source, read_word_list
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings, SourceSettings

ROWS = [("007", 'Fish, "chips"\nand peas'), ("008", "café 经济"), ("009", None)]
RECORDS = [{"id": key, "text": text} for key, text in ROWS]
TABLE = pa.Table.from_pylist(RECORDS)
CSV = pd.DataFrame(RECORDS).to_csv()
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.fixture
def read(spark):
    def read(*paths, **flags):
        flags["input"] = list(map(str, paths))
        columns = ColumnSettings.pick(flags)
        documents = select_documents(
            read_source(spark, SourceSettings.pick(flags), columns), columns
        )
        read.notes = " ".join(documents.notes)
        with explain_read_errors():
            return sorted(map(tuple, documents.frame.collect()))

    return read


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pa.Table):
            (orc if name.endswith(".orc") else pq).write_table(content, path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


SAVINGS = {
    "a.parquet": TABLE,
    "bytes.parquet": TABLE.cast(pa.schema({"id": pa.string(), "text": pa.binary()})),
    "a.orc": TABLE,
    "export [1] 100%+é.CSV": CSV,
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.jsonl": "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "a.jsonl.gz": gzip.compress(JSON_LINES.encode()),
    "a.jsonl.zst": pa.compress(JSON_LINES.encode(), "zstd", asbytes=True),
    "a.json": json.dumps(RECORDS, indent=2),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_every_format_gives_the_same_documents(read, save, name):
    assert read(save(name, SAVINGS[name])) == ROWS


@pytest.mark.parametrize(("name", "content"), [("a.csv", CSV), ("a.jsonl", JSON_LINES)])
def test_another_encoding_stops_the_run_until_it_is_named(read, save, name, content):
    path = save(name, content.encode("GB18030"))
    with pytest.raises(UserError, match=rf"{name} line \d .*--encoding.*--skip-bad-rows"):
        read(path)
    assert read(path, encoding="GB18030") == ROWS


def test_bad_rows_are_skipped_on_request_and_counted(read, save):
    path = save("a.jsonl", b'{"id": "1", "text": \n{"text": "caf\xe9"}\n' + JSON_LINES.encode())
    assert read(path, skip_bad_rows=True) == ROWS
    assert "Bad rows skipped: 2." in read.notes


def test_partitioned_tables_by_several_paths_or_a_glob(read, save, tmp_path):
    for index, folder in enumerate(["a/day=1", "a/day=2", "b/day=2"]):
        save(f"{folder}/part.parquet", TABLE[index : index + 1])
    save("a/_SUCCESS", "")
    assert read(tmp_path / "a", tmp_path / "b", where="day = 2") == ROWS[1:]
    assert [row[1] for row in read(tmp_path / "*", keep_columns="day")] == [1, 2, 2]
    assert read(tmp_path / "*/day=2/*.parquet") == ROWS[1:]


def test_files_beside_partitions_and_in_plain_folders_are_read_too(read, save, tmp_path):
    for index, name in enumerate(["day=1/a.parquet", "z.parquet", "old/b.parquet"]):
        save(name, TABLE[index : index + 1])
    assert read(tmp_path) == ROWS


def test_csv_files_may_differ_in_order_and_delimiter(read, save, tmp_path):
    save("day=1/a.csv", "id,text\n1,fish\n")
    save("day=1/empty.csv", "")
    save("day=2/b.csv", "Text;ID\nchips;2\n")
    assert read(tmp_path, keep_columns="day") == [("1", 1, "fish"), ("2", 2, "chips")]


def test_csv_files_in_partitions_by_the_hour(read, save, tmp_path):
    save("hour=2024-01-31 10%3A00%3A00/a.csv", "id,text\n1,fish\n")
    assert read(tmp_path, keep_columns="hour") == [("1", datetime(2024, 1, 31, 10), "fish")]


def test_a_folder_of_texts_has_a_document_for_each_file(read, save, tmp_path):
    files = {"a b.txt": "fish\nchips", "empty.txt": "", "more/c.md": "peas"}
    expected = [(str(save(name, text)), text or None) for name, text in files.items()]
    save(".DS_Store", b"\xff")
    assert read(tmp_path) == expected


def test_a_document_per_line(read, save):
    path = save("a.txt", "\ufefffish\r\n\r\nchips")
    expected = [(f"{path}:1", "fish"), (f"{path}:2", ""), (f"{path}:3", "chips")]
    assert read(path, format="lines") == expected


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_with_no_id_column_ids_lead_back_to_the_file_and_row(spark, read, save, kind):
    records = [{"text": f"row {number}"} for number in range(1, 41)]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    path = save(f"a b+c.{kind}", lines if kind == "jsonl" else pa.Table.from_pylist(records))
    spark.conf.set("spark.sql.files.maxPartitionBytes", 300)
    try:
        rows = read(path, where="text != 'row 2'")
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")
    assert rows == sorted((f"{path}:{n}", f"row {n}") for n in range(1, 41) if n != 2)
    assert "--id-column" in read.notes


def test_files_are_cut_alike_for_the_ids_two_passes_though_executors_join(spark, save):
    path = save("a.jsonl", '{"text": "fish"}\n' * 400)
    session, settings = spark.newSession(), spark._jsc.sc().conf()
    session.conf.set("spark.sql.files.openCostInBytes", 1)
    frame = read_source(session, SourceSettings(input=str(path)), ColumnSettings())
    before = frame.select("id").rdd.glom().collect()
    settings.set("spark.default.parallelism", "5")
    try:
        assert frame.select("id").rdd.glom().collect() == before
    finally:
        settings.remove("spark.default.parallelism")


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_the_nanosecond_timestamps_of_pandas(spark, read, save, zone):
    moments = [datetime(year, 3, 10, 2, 30, 0, 123457, zone and UTC) for year in (1901, 2024)]

    def saved(name, unit):
        column = pa.array([*moments, None], pa.timestamp(unit, zone))
        return save(name, TABLE.drop_columns("id").append_column("Sent at", column))

    def kept(path, **flags):
        return [row[1:] for row in read(path, keep_columns="sent_at", **flags)]

    nanos, micros = saved("a.parquet", "ns"), saved("b.parquet", "us")
    try:
        assert kept(nanos) == kept(micros)
        assert kept(nanos, where="`Sent at` > '2000-01-01'") == kept(micros)[1:2]
        with pytest.raises(UserError, match="incompatible data types"):
            read(nanos, micros)
    finally:
        spark.conf.unset("spark.sql.legacy.parquet.nanosAsLong")


def test_bags_of_words(read, save):
    words = str(save("vocab.txt", "\ufeffAnt\r\nbee\r\n\r\n"))
    uci = save("docword.a.txt", "2\n2\n2\n1 1 2\n2 2 1\n")
    assert read(uci, vocabulary=words) == [(1, ["Ant", "Ant"]), (2, ["bee"])]
    ldac = save("a.ldac", "1 0:2\n")
    assert read(ldac, vocabulary=words) == [(f"{ldac}:1", ["Ant", "Ant"])]


def test_a_catalog_table_and_another_spark_source(spark, read, save):
    spark.read.parquet(str(save("a.parquet", TABLE))).createOrReplaceTempView("saved_reviews")
    assert read("saved_reviews", format="table", where="id > '007'") == ROWS[1:]
    source = "org.apache.spark.sql.execution.datasources.csv.CSVFileFormat"
    path = save("a.dat", "id#text\n1#fish\n")
    assert read(path, format=source, read_option=["header=true", "sep=#"]) == [("1", "fish")]


def test_files_that_only_hadoop_can_open(read, save, tmp_path):
    save("a.csv.gz", SAVINGS["a.csv.gz"])
    mount = f"fs.viewfs.mounttable.lake.link./data={tmp_path.as_uri()}"
    assert read("viewfs://lake/data/a.csv.gz", read_option=mount) == ROWS


def test_an_empty_day_has_no_rows(read, save, tmp_path):
    save("_SUCCESS", "")
    assert read(tmp_path) == []
    for name, content in {"a.csv": "", "b.csv": "id,text\n", "c.jsonl": "", "d.json": "[]"}.items():
        assert read(save(name, content)) == []


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({}, {}, "there is nothing at .*data"),
        ({"a.xlsx": "x"}, {}, "a.xlsx is of a kind that can't be read"),
        ({"a": "x"}, {}, "Give --format"),
        ({"a.csv": CSV, "b.jsonl": JSON_LINES}, {}, "mixes formats"),
        ({"a.parquet": TABLE, "_delta_log/0.json": "{}"}, {}, "--format delta"),
        ({"a.parquet": CSV}, {}, "a.parquet can't be read"),
        ({"a.csv.gz": SAVINGS["a.csv.gz"][:-12]}, {}, "a.csv.gz can't be read"),
        ({"a.jsonl.gz": SAVINGS["a.jsonl.gz"][:-12]}, {}, "a.jsonl.gz can't be read"),
        ({"a.csv": CSV}, {"format": "spreadsheet"}, "no format 'spreadsheet'"),
        ({"a.csv": CSV}, {"where": "year > 1"}, "--where: .*year.*'id', 'text'"),
        ({"a.csv": CSV}, {"read_option": "encoding=latin1"}, "Use --encoding"),
        ({"a.ldac": "1 0:1"}, {}, "--vocabulary FILE"),
    ],
)
def test_a_mistake_names_its_cause(read, save, tmp_path, files, flags, message):
    for name, content in files.items():
        save(f"data/{name}", content)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "data", **flags)


def test_a_failure_shows_no_credential(read):
    with pytest.raises(UserError) as failure:
        read("jdbc:none:x?password=hunter2", format="jdbc", read_option="dbtable=reviews")
    assert "jdbc:none:x" in str(failure.value)
    assert "hunter2" not in str(failure.value)


def test_a_word_list_that_is_missing_or_does_not_decode(spark, save, tmp_path):
    with pytest.raises(UserError, match=r"--stop-words: line 2 of .*a.txt isn't UTF-8"):
        read_word_list(spark, str(save("a.txt", b"fish\ncaf\xe9\n")), "--stop-words")
    with pytest.raises(UserError, match=r"--stop-words: .*b.txt can't be opened"):
        read_word_list(spark, str(tmp_path / "b.txt"), "--stop-words")
