import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark.errors import UserError
from lda_spark.store.finished import MODEL
from lda_spark.store.locations import LocalLocation
from lda_spark.store.output import Output
from tests.store.stores import read_result, write_result


@pytest.fixture
def folder(tmp_path):
    return LocalLocation(tmp_path / "out")


def contents(folder):
    return {path: (folder / path).read() for path in folder.files()}


@pytest.mark.parametrize("overwrite", [False, True])
def test_the_same_command_again_does_nothing(folder, overwrite):
    assert write_result(folder, "same", overwrite)
    before = contents(folder)
    assert not write_result(folder, "same", overwrite)
    assert contents(folder) == before
    assert folder.children() == ["first", "manifest.json", "second"]


def test_other_input_or_settings_need_overwrite(folder):
    write_result(folder, "old")
    with pytest.raises(UserError, match=r"other input.*--overwrite"):
        write_result(folder, "new")
    with pytest.raises(UserError, match=r"other settings \(topics\)"):
        Output(folder, MODEL, {"topics": 3}, overwrite=False)
    assert read_result(folder) == "old"
    assert Output(folder, MODEL, {"topics": 3}, overwrite=True).already_done("old") is None


def test_overwriting_drops_old_tables_and_keeps_the_users_files(folder):
    write_result(folder, "old")
    (folder / "notes/todo.txt").write(b"mine")
    output = Output(folder, MODEL, {}, overwrite=True)
    output.write_table("first", pa.table({"label": ["new"]}))
    output.commit("new", {})
    assert folder.children() == ["first", "manifest.json", "notes"]
    assert pq.read_table(folder.path / "first").to_pylist() == [{"label": "new"}]


@pytest.mark.parametrize(
    "files",
    [
        {"thesis.txt": b"mine"},
        {"topics/part-00000.parquet": b"mine"},
        {"manifest.json": b'{"name": "my web app"}'},
        {"manifest.json": b"not JSON", "empty/.keep": b""},
        {"_lda_spark/snapshots/x": b"", "thesis.txt": b"mine"},
    ],
)
def test_someone_elses_folder_is_never_touched(folder, files):
    for path, data in files.items():
        (folder / path).write(data)
    with pytest.raises(UserError, match="aren't this command's output"):
        write_result(folder, "new", overwrite=True)
    assert contents(folder) == files


@pytest.mark.parametrize(
    ("first", "second"), [(MODEL, "doc_topics"), ("corpus", "doc_topics"), ("corpus", MODEL)]
)
def test_another_commands_output_is_never_replaced(folder, first, second):
    write_result(folder, "old", kind=first)
    with pytest.raises(UserError, match="aren't this command's output"):
        write_result(folder, "new", overwrite=True, kind=second)
    assert read_result(folder, first) == "old"


def test_a_file_is_no_folder(folder):
    folder.write(b"mine")
    with pytest.raises(UserError, match="is a file"):
        write_result(folder, "new", overwrite=True)


@pytest.mark.parametrize("pattern", ["manifest.json", "first/*"])
@pytest.mark.parametrize("damage", ["delete", "blank"])
def test_a_damaged_output_is_no_success_and_overwrite_mends_it(folder, pattern, damage):
    write_result(folder, "same")
    [file] = folder.path.glob(pattern)
    file.unlink() if damage == "delete" else file.write_bytes(bytes(file.stat().st_size))
    with pytest.raises(UserError, match="is damaged"):
        write_result(folder, "same")
    assert write_result(folder, "same", overwrite=True)
    assert read_result(folder) == "same"


def test_a_run_that_gives_up_leaves_only_its_snapshots(folder):
    Output(folder, MODEL, {}, overwrite=False).abandon()
    assert not folder.exists()
    output = Output(folder, MODEL, {}, overwrite=False)
    output.write_table("first", pa.table({"label": ["new"]}))
    (output.snapshot_folder("key") / "state").write(b"")
    output.abandon()
    assert list(folder.files()) == ["_lda_spark/snapshots/key/state"]
