"""Every file below the input is read once, or accounted for."""

import json

import pytest

from lda_spark.errors import UserError
from tests.formats.reading import CSV, ROWS, TABLE


def test_a_link_to_a_folder_beside_it_is_read_once(read, save, tmp_path):
    save("2024/a.parquet", TABLE)
    (tmp_path / "latest").symlink_to("2024")
    (tmp_path / "2024/again").symlink_to("..")
    assert read(tmp_path) == ROWS
    assert f"links to what was read already: {tmp_path}/latest" in read.notes


def test_paths_that_overlap_give_each_row_once(read_here, save, tmp_path):
    file = save("a/b.csv", CSV)
    assert read_here(tmp_path, file, tmp_path / "*/*.csv", tmp_path / "a/../a") == ROWS


def test_what_is_passed_over_is_named(read, save, tmp_path):
    for index in range(3):
        save(f"{index}.parquet", TABLE[index : index + 1])
    passed_over = [save("_drafts/a.parquet", TABLE).parent, save("empty.parquet", b"")]
    (tmp_path / "gone.parquet").symlink_to("nowhere")
    save("_SUCCESS", "")
    assert read(tmp_path) == ROWS
    assert all(str(path) in read.notes for path in [*passed_over, tmp_path / "gone.parquet"])
    assert "_SUCCESS" not in read.notes


def test_passing_over_most_of_the_input_is_refused(read, save, tmp_path):
    posts = [save(f"_posts/{name}.md", name) for name in ("fish", "peas")]
    save("about.md", "chips")
    with pytest.raises(UserError, match=r"Most of the input .*_posts\. Rename them, or give them"):
        read(tmp_path)
    assert read(tmp_path / "_posts") == [(str(post), post.stem) for post in posts]


def test_a_streaming_querys_uncommitted_files_are_passed_over(read, save, tmp_path):
    done = save("sink/day=1/part-0.parquet", TABLE[:2])
    save("sink/day=1/part-1.parquet", TABLE)
    save("sink/_spark_metadata/0", "v1\n" + json.dumps({"path": done.as_uri(), "action": "add"}))
    other = save("other.parquet", TABLE[2:])
    assert read(tmp_path / "sink/day=1", other) == ROWS
    assert "hasn't committed" in read.notes


@pytest.mark.parametrize("below", ["", "table", "table/data", "table/data/*/a.parquet", "*/data/*"])
@pytest.mark.parametrize(
    ("marker", "kind"), [("metadata/v1.metadata.json", "iceberg"), (".hoodie/a.commit", "hudi")]
)
def test_no_path_into_a_table_is_read_as_files(read, save, tmp_path, marker, kind, below):
    save(f"table/{marker}", "{}")
    save("table/data/day=1/a.parquet", TABLE)
    with pytest.raises(UserError, match=f"--format table, or that path with --format {kind}"):
        read(tmp_path / below)


def test_a_link_into_a_table_is_refused(read_here, save, tmp_path):
    save("table/.hoodie/a.commit", "{}")
    (tmp_path / "links").mkdir()
    (tmp_path / "links/a.parquet").symlink_to(save("table/day=1/a.parquet", TABLE))
    with pytest.raises(UserError, match="a Hudi table"):
        read_here(tmp_path / "links")


def test_globs_and_filters(read_here, save, tmp_path):
    for index, name in enumerate(["a1/x.parquet", "b2/x.parquet", "c3/y.parquet"]):
        save(name, TABLE[index : index + 1])
    assert read_here(tmp_path / "{a1,c?}") == [ROWS[0], ROWS[2]]
    assert read_here(tmp_path / "[!a][0-9]/*") == ROWS[1:]
    assert read_here(tmp_path, read_option="pathGlobFilter=x.*") == ROWS[:2]
    assert "c3/y.parquet" in read_here.notes
