import pytest

from lda_spark.credentials import without_credentials


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s3a://KEY:se/cret@bucket/day=1", "s3a://bucket/day=1"),
        ("jdbc:postgresql://db/x?user=a&password=b", "jdbc:postgresql://db/x?user=a&password=***"),
        ("jdbc:sqlserver://db;pwd=b;encrypt=true", "jdbc:sqlserver://db;pwd=***;encrypt=true"),
        ("jdbc:oracle:thin:scott/tiger@db:1521/x", "jdbc:oracle:thin:db:1521/x"),
        ("jdbc:db2://db:50000/x:password=S;", "jdbc:db2://db:50000/x:password=***;"),
        ("jdbc:teradata://db/user=a,password=S", "jdbc:teradata://db/user=a,password=***"),
        ("jdbc:sqlserver://db;password={a;b};x=1", "jdbc:sqlserver://db;password=***;x=1"),
        ("jdbc:mysql://me:p@S@host/db", "jdbc:mysql://host/db"),
        ("jdbc:oracle:thin:me/p@S@host:1521/x", "jdbc:oracle:thin:host:1521/x"),
        ("--input: me:p@S@host can't be read", "--input: host can't be read"),
        ("hdfs://nn:8020/user/a@corp.example/m", "hdfs://nn:8020/user/a@corp.example/m"),
        ("/site/index?author=smith.html", "/site/index?author=smith.html"),
        ("abfss://container@account.example/x", "abfss://container@account.example/x"),
    ],
)
def test_credentials_are_taken_out_of_urls(text, expected):
    assert without_credentials(text) == expected
