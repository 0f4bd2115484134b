import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from tests.formats.reading import Reading


@pytest.fixture(params=["embedded", "spark"])
def read(request):
    """On each engine in turn."""
    return Reading(request.getfixturevalue("spark") if request.param == "spark" else None)


@pytest.fixture
def read_here():
    return Reading()


@pytest.fixture
def read_on_spark(spark):
    return Reading(spark)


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
