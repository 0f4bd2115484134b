import pytest

from lda_spark.engines.spark.session import spark_session


@pytest.fixture(scope="session")
def spark():
    with spark_session("local[2,4]") as session:
        yield session
