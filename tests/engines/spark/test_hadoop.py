import uuid

import pytest

from lda_spark.engines.spark.hadoop import HadoopLocation, locate
from lda_spark.store.locations import LocalLocation
from lda_spark.store.whole_files import read_json, write_json
from tests.store.stores import read_result, write_result


@pytest.fixture(params=["viewfs", "local"])
def folder(request, spark, tmp_path):
    name = "a 100% odd [name]"
    if request.param == "local":
        yield locate(str(tmp_path / name), spark)
        return
    mount = uuid.uuid4().hex
    link = f"fs.viewfs.mounttable.{mount}.link./lake"
    spark.conf.set(link, tmp_path.as_uri())
    yield locate(f"viewfs://{mount}/lake/{name}", spark)
    spark.conf.unset(link)


def test_files_are_written_listed_moved_and_deleted(folder):
    assert (folder.exists(), folder.children(), folder.files()) == (False, [], {})
    (folder / "a/b").write(b"first")
    (folder / "a/b").write(b"123")
    (folder / "a/b").move_to(folder / "c/d")
    (folder / "a").delete_if_empty()
    (folder / "c").delete_if_empty()
    assert (folder.children(), folder.files()) == (["c"], {"c/d": 3})
    assert (folder / "c/d").read() == b"123"
    assert ((folder / "c/d").name, (folder / "c").parent.uri) == ("d", folder.uri)
    with pytest.raises(FileNotFoundError):
        (folder / "a/b").read()
    with pytest.raises(OSError, match="c/d"):
        (folder / "c/d/e").write(b"")
    folder.delete()
    folder.delete()
    assert not folder.exists()


def test_an_output_and_a_pointer_are_replaced(folder):
    for label in ("old", "new"):
        write_result(folder / "model", label, overwrite=True)
        write_json(folder / "pointer", label)
        assert (read_result(folder / "model"), read_json(folder / "pointer")) == (label, label)
    assert folder.children() == ["model", "pointer"]
    assert (folder / "model").children() == ["first", "manifest.json", "second"]


def test_a_path_without_a_scheme_is_on_the_default_file_system(spark, tmp_path):
    assert isinstance(locate("run-03:00", spark), LocalLocation)
    settings = {
        "fs.defaultFS": "viewfs://default/",
        "fs.viewfs.mounttable.default.link./lake": tmp_path.as_uri(),
    }
    for name, value in settings.items():
        spark.conf.set(name, value)
    try:
        on_default, local = locate("/lake/model", spark), locate("file:///lake/model", spark)
    finally:
        for name in settings:
            spark.conf.unset(name)
    assert isinstance(on_default, HadoopLocation)
    assert (on_default.uri, local.uri) == ("viewfs://default/lake/model", "file:///lake/model")


def test_an_error_shows_no_credentials(spark):
    with pytest.raises(OSError, match="nosuchfs://bucket/model") as caught:
        locate("nosuchfs://key:hunter2@bucket/model", spark)
    assert "hunter2" not in str(caught.value)
