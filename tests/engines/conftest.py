import pytest

from lda_spark.engines.embedded.engine import EmbeddedEngine
lazy from lda_spark.engines.spark.classic import ClassicEngine
lazy from lda_spark.engines.spark.connect import ConnectEngine

ENGINES = ("embedded", "classic", "connect")


@pytest.fixture(params=ENGINES)
def engine(request):
    if request.param == "classic":
        return ClassicEngine(request.getfixturevalue("spark"))
    if request.param == "connect":
        return ConnectEngine(request.getfixturevalue("connect"))
    return EmbeddedEngine()


@pytest.fixture(params=ENGINES[1:])
def on_spark(request):
    """The settings that put a call, its sweeps included, on each kind of Spark."""
    if request.param == "connect":
        return {"remote": request.getfixturevalue("remote"), "partitions": 3}
    request.getfixturevalue("spark")
    return {"engine": "spark", "partitions": 2}
