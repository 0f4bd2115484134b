import pytest

from lda_spark.credentials import without_credentials


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s3a://KEY:se/cret@bucket/day=1", "s3a://bucket/day=1"),
        ("jdbc:postgresql://db/x?user=a&password=b", "jdbc:postgresql://db/x?user=a&password=***"),
        ("jdbc:sqlserver://db;pwd=b;encrypt=true", "jdbc:sqlserver://db;pwd=***;encrypt=true"),
        ("jdbc:oracle:thin:scott/tiger@db:1521/x", "jdbc:oracle:thin:db:1521/x"),
        ("abfss://container@account.example/x", "abfss://container@account.example/x"),
    ],
)
def test_credentials_are_taken_out_of_urls(text, expected):
    assert without_credentials(text) == expected
