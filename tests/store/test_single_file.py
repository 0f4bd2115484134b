import pytest

from lda_spark import UserError
from lda_spark.engines.spark.hadoop import HadoopLocation
from lda_spark.store.locations import LocalLocation
from lda_spark.store.single_file import SingleFile


def test_through_hadoop(spark, tmp_path):
    location = HadoopLocation(spark, f"file://{tmp_path}/new/page.html")
    SingleFile(location, overwrite=False).write(b"first")
    with pytest.raises(UserError, match="--overwrite"):
        SingleFile(location, overwrite=False).write(b"second")
    assert location.read() == b"first"
    SingleFile(location, overwrite=True).write(b"second")
    assert location.read() == b"second"
    assert location.parent.children() == ["page.html"]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    SingleFile(LocalLocation(tmp_path / "link"), overwrite=True).write(b"new")
    assert (tmp_path / "file").read_bytes() == b"new"
