import gzip
import json
from compression import zstd
from datetime import UTC, date, datetime
from uuid import UUID

import numpy as np
import pyarrow as pa
import pytest

from lda_spark.errors import UserError
from lda_spark.formats.word_lists import read_word_list
from lda_spark.store.locations import LocalLocation
from tests.formats.reading import CSV, JSON_LINES, RECORDS, ROWS, TABLE, json_lines, workbook


def with_a_long_window(data):
    """Packed as a stream, so that the frame asks for the whole window."""
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


ODD_COLUMNS = {
    "key": pa.array([UUID(int=7).bytes] * 3, pa.uuid()),
    "score": pa.array(np.ones(3, np.float16)),
}
SAVINGS = {
    "a.parquet": pa.table(TABLE.to_pydict() | ODD_COLUMNS),
    "at 10:30.parquet": TABLE.cast(pa.schema({"id": pa.string(), "text": pa.binary()})),
    "a.orc": TABLE,
    "export [1] 10:30 100%+é.CSV.gz": gzip.compress(CSV.encode()),
    "a.jsonl": "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "a.jsonl.zst": with_a_long_window(JSON_LINES.encode()),
    "a.json": json.dumps([{"url": 1, "URL": "x"} | record for record in RECORDS], indent=2),
    "a.xlsx": workbook({"Answers": [["id", "text"], *ROWS]}),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_every_format_gives_the_same_documents(read, save, name):
    assert read(save(name, SAVINGS[name])) == ROWS


@pytest.mark.parametrize(("name", "content"), [("a.csv", CSV), ("a.jsonl", JSON_LINES)])
def test_another_encoding_stops_the_run_until_it_is_named(read_here, save, name, content):
    path = save(name, content.encode("GB18030"))
    with pytest.raises(UserError, match=rf"{name} line \d .*--encoding.*--skip-bad-rows"):
        read_here(path)
    assert read_here(path, encoding="GB18030") == ROWS


def test_bad_rows_are_skipped_on_request_and_counted(read, save):
    path = save("a.jsonl", b'{"id": "1", "text": \n{"text": "caf\xe9"}\n' + JSON_LINES.encode())
    assert read(path, skip_bad_rows=True) == ROWS
    assert f"Bad rows skipped: 2. For example, {path} line 1" in read.notes


def test_partitions_become_columns(read, save, tmp_path):
    for index, folder in enumerate(["a/day=2024-01-01", "a/day=2024-01-02", "b/day=2024-01-02"]):
        save(f"{folder}/part.parquet", TABLE[index : index + 1])
    save("a/_SUCCESS", "")
    days = [row[1] for row in read(tmp_path / "*", keep_columns="day")]
    assert days == [date(2024, 1, 1), date(2024, 1, 2), date(2024, 1, 2)]
    assert read(tmp_path / "*/day=*-02/*.parquet") == ROWS[1:]


def test_files_beside_partitions_and_in_plain_folders_are_read_too(read, save, tmp_path):
    for index, name in enumerate(["day=1/a.parquet", "z.parquet", "old/b.parquet"]):
        save(name, TABLE[index : index + 1])
    assert read(tmp_path) == ROWS


def test_csv_files_may_differ_in_order_and_delimiter(read, save, tmp_path):
    save("hour=2024-01-31 10%3A00%3A00/a.csv", "id,text\n1,fish\n")
    save("hour=2024-01-31 10%3A00%3A00/empty.csv", "")
    save("hour=2024-01-31 11%3A00%3A00/b.csv", "Text;ID\nchips;2\n")
    assert read(tmp_path, keep_columns="hour") == [
        ("1", datetime(2024, 1, 31, 10), "fish"),
        ("2", datetime(2024, 1, 31, 11), "chips"),
    ]


def test_a_folder_of_texts_has_a_document_for_each_file_and_its_folder(read, save, tmp_path):
    files = {"art/index?author=smith.html": "fish\nchips", "art/empty.txt": "", "b/c/d.md": "peas"}
    rows = [(str(save(name, text)), name.rpartition("/")[0], text) for name, text in files.items()]
    save(".DS_Store", b"\xff")
    assert read(tmp_path, keep_columns="folder") == sorted(rows)


def test_a_document_per_line(read_here, save):
    path = save("a.txt", "\ufefffish\r\n\r\nchips")
    expected = [(f"{path}:1", "fish"), (f"{path}:2", ""), (f"{path}:3", "chips")]
    assert read_here(path, format="lines") == expected


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_nanoseconds_are_cut_in_a_kept_column(read_here, save, zone):
    moments = [datetime(year, 3, 10, 2, 30, 0, 123457, zone and UTC) for year in (1901, 2024)]
    for unit in ("ns", "us"):
        column = pa.array([*moments, None], pa.timestamp(unit, zone))
        folder = save(f"{unit}.parquet", TABLE.append_column("Sent at", column)).parent
    kept = [row[1] for row in read_here(folder, keep_columns="sent_at")]
    assert kept == [moments[0], moments[0], moments[1], moments[1], None, None]


def test_ids_are_exact(read, save):
    large = 2**62 + 1
    path = save("a.jsonl", json_lines({"id": key, "text": "a"} for key in (1.0, large, large + 1)))
    assert [row[0] for row in read(path)] == [1, large, large + 1]
    path = save(
        "a.parquet", pa.table({"id": pa.array([1, 2], "timestamp[ns]"), "text": ["a", "b"]})
    )
    assert [row[0] for row in read(path)] == [f"1970-01-01 00:00:00.00000000{n}" for n in (1, 2)]


def test_ids_that_only_a_later_csv_file_has_are_refused(read, save, tmp_path):
    save("a.csv", CSV.replace("id", "key", 1))
    save("b.csv", CSV)
    with pytest.raises(UserError, match=r"b\.csv has the column 'id', which the first file lacks"):
        read(tmp_path)


def test_ids_that_only_a_middle_parquet_file_has_are_refused(read, save, tmp_path):
    for name, ids in (("a", "key"), ("b", "id"), ("c", "key")):
        save(f"{name}.parquet", pa.table({ids: [1], "text": ["fish"]}))
    with pytest.raises(UserError, match=r"b\.parquet has the column 'id', which the first file"):
        read(tmp_path)


def test_a_file_whose_name_is_not_utf_8_is_read(read_here, save, tmp_path):
    save("th\udce9/caf\udce9.txt", "fish")
    expected = f"{tmp_path}/th\\xe9/caf\\xe9.txt", "th\\xe9", "fish"
    assert read_here(tmp_path, keep_columns=["folder"]) == [expected]


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
@pytest.mark.parametrize("column", ["id", "text"])
def test_files_that_name_a_column_differently_are_refused(read, save, tmp_path, kind, column):
    for name in "abc":
        table = TABLE.rename_columns({column: "other"}) if name == "b" else TABLE
        save(f"{name}.{kind}", table if kind == "parquet" else json_lines(table.to_pylist()))
    with pytest.raises(UserError, match=f"b.{kind} lacks the column '{column}'"):
        read(tmp_path)


def test_files_whose_types_differ_in_width_are_read_and_others_refused(read, save, tmp_path):
    save("a.parquet", pa.table({"id": pa.array([1], pa.int32()), "text": pa.nulls(1)}))
    save("b.parquet", pa.table({"id": [2], "text": pa.array(["b"], pa.large_string())}))
    assert read(tmp_path) == [(1, None), (2, "b")]
    save("c.parquet", pa.table({"id": ["3"], "text": ["c"]}))
    with pytest.raises(UserError, match=r"c\.parquet holds the column 'id' as string"):
        read(tmp_path)


def test_no_json_record_is_dropped(read, save):
    long, nested = "a" * 20_000_001, "[" * 100 + "]" * 100
    lines = [
        '{"id": 1, "text": "a"}{"id": 2, "text": "b"}',
        f'{{"id": 3, "text": "{long}"}}',
        f'{{"id": 4, "text": "c", "huge": {"9" * 5000}, "far": 1e999, "deep": {nested}}}',
    ]
    assert read(save("a.jsonl", "\n".join(lines))) == [(1, "a"), (2, "b"), (3, long), (4, "c")]


def test_a_column_that_is_nested_deeply_is_refused(read, save):
    path = save("a.jsonl", '{"id": 1, "text": ' + '{"a": ' * 900 + "1" + "}" * 901)
    with pytest.raises(UserError, match=r"a\.jsonl has a column that is nested more than 20 deep"):
        read(path)


def test_a_list_of_texts_is_joined(read, save):
    tickets = [
        {"id": 1, "notes": [{"body": "fish"}, {"body": None}, {"body": "chips"}]},
        {"id": 2, "notes": []},
        {"id": 3},
    ]
    rows = read(save("a.json", json.dumps(tickets)), text_column="notes.body")
    assert rows == [(1, "fish\n\nchips"), (2, ""), (3, None)]


def test_one_object_that_wraps_the_records_is_reported(read_here, save):
    assert (
        len(read_here(save("a.json", json.dumps({"rows": RECORDS})), text_column="rows.text")) == 1
    )
    assert "If 'rows' lists the documents" in read_here.notes


def test_quotes_that_would_join_rows_are_refused(read, save):
    path = save("a.tsv", 'id\ttext\n1\t"Fish\n2\tchips\n3\tpeas"\n')
    with pytest.raises(UserError, match=r"opens on line 2 and closes on line 4.*quote="):
        read(path)
    assert read(path, read_option="quote=") == [("1", '"Fish'), ("2", "chips"), ("3", 'peas"')]


def test_an_escape_counts_only_in_quotes(read, save):
    path = save("a.csv", 'id,text\n1,C:\\new\n2,"say \\"hi\\" to C:\\new"\n')
    assert read(path, read_option="escape=\\") == [("1", "C:\\new"), ("2", 'say "hi" to C:\\new')]


def test_a_surveys_rows_of_labels_are_no_documents(read, save):
    labels = 'Response ID,Why?\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID2""}"\n'
    path = save("a.csv", f"ResponseId,Q2\n{labels}R_1,fish\n")
    assert read(path, text_column="Q2", id_column="ResponseId") == [("R_1", "fish")]
    assert "rows of labels" in read.notes


def test_a_text_file_with_tabs_gets_the_advice_to_use_tsv(read, save):
    path = save("records.txt", "TI\tAB\nFish\tchips\n")
    with pytest.raises(UserError, match="add --format tsv"):
        read(path, text_column="AB")
    assert len(read(path)) == 1
    assert "add --format tsv" in read.notes


def test_lists_of_tokens_saved_as_text(read, save):
    path = save("a.csv", "id,tokens\n1,\"['new york', \"\"it's\"\"]\"\n2,['a' 'b']\n3,[]\n")
    expected = [("1", ["new york", "it's"]), ("2", ["a", "b"]), ("3", [])]
    assert read(path, tokens_column="tokens") == expected


def test_a_workbooks_sheets_and_numbers(read_here, save):
    answers = [["Survey of 2024"], [], ["id", "text"], [1234567890123, "fish"], [2, 7.5]]
    path = save(
        "a.xlsx", workbook({"Lists": [[1]], "A": answers, "B": [["text"], [], ["peas"]]}, ["Lists"])
    )
    assert read_here(path) == [("1234567890123", "fish"), ("2", "7.5")]
    assert "other sheets" in read_here.notes
    assert "on line 3" in read_here.notes
    assert read_here(path, read_option="sheet=b") == [(f"{path}:1", "peas")]
    with pytest.raises(UserError, match=r"no header .* other sheets .*'Lists', 'B'"):
        read_here(path, text_column="why")
    with pytest.raises(UserError, match=r"no sheet 'C'\. Its sheets are 'Lists', 'A', 'B'"):
        read_here(path, read_option="sheet=C")


def test_bags_of_words(read, save):
    words = str(save("vocab.txt", "\ufeffAnt\r\nbee\r\n\r\n"))
    uci = save("docword.a.txt", "2\n2\n2\n1 1 2\n2 2 1.0\n")
    assert read(uci, vocabulary=words) == [(1, ["Ant", "Ant"]), (2, ["bee"])]
    ldac = save("a.lda-c", "1 0:2.0\n")
    assert read(ldac, vocabulary=words) == [(f"{ldac}:1", ["Ant", "Ant"])]
    with pytest.raises(UserError, match="hold numbers beside their words"):
        read(ldac, vocabulary=str(save("dictionary.txt", "1\tant\t4\n0\tbee\t2\n")))


def test_an_empty_day_has_no_rows(read, read_here, save, tmp_path):
    save("_SUCCESS", "")
    assert read(tmp_path) == []
    for name, content in {"a.csv": "", "b.csv": "id,text\n", "c.jsonl": "", "d.json": "[]"}.items():
        assert read_here(save(name, content)) == []


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({}, {}, "there is nothing at .*data"),
        ({"a.xlsx": "x"}, {}, "a.xlsx can't be read as a workbook"),
        ({"a.pdf": "x"}, {}, "a.pdf is of a kind that can't be read"),
        ({"a": "x"}, {}, "Give --format"),
        ({"a.csv": CSV, "b.jsonl": JSON_LINES}, {}, "mixes formats"),
        ({"a.parquet": CSV}, {}, "a.parquet can't be read"),
        ({"a.csv.gz": gzip.compress(CSV.encode())[:-12]}, {}, "a.csv.gz can't be read"),
        ({"a.jsonl.gz": gzip.compress(b"{}")[:-12]}, {}, "a.jsonl.gz can't be read"),
        ({"a.csv": CSV}, {"read_option": "encoding=latin1"}, "Use --encoding"),
        ({"a.csv": CSV}, {"where": "id > 1"}, "--where is Spark's SQL"),
        ({"a.ldac": "1 0:1"}, {}, "--vocabulary FILE"),
    ],
)
def test_a_mistake_names_its_cause(read_here, save, tmp_path, files, flags, message):
    for name, content in files.items():
        save(f"data/{name}", content)
    with pytest.raises(UserError, match=message):
        read_here(tmp_path / "data", **flags)


def test_a_word_list_that_is_missing_or_does_not_decode(save, tmp_path):
    with pytest.raises(UserError, match=r"--stop-words: line 2 of .*a.txt isn't UTF-8"):
        read_word_list(LocalLocation(save("a.txt", b"fish\ncaf\xe9\n")), "--stop-words")
    with pytest.raises(UserError, match=r"--stop-words: .*b.txt can't be read"):
        read_word_list(LocalLocation(tmp_path / "b.txt"), "--stop-words")
