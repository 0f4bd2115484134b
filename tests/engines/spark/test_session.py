import os
import subprocess
import sys

import pytest

from lda_spark import UserError
from lda_spark.engines.spark.hadoop import locate
from lda_spark.engines.spark.sources import read_word_list

TRAIN = [sys.executable, "-m", "lda_spark", "train", "--input=a", "--output=b", "--topics=2"]


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["--master=sc://127.0.0.1"], {}, "Spark Connect has no RDDs"),
        ([], {"JAVA_HOME": "/nowhere"}, "no java in JAVA_HOME"),
    ],
)
def test_a_spark_that_cannot_serve_is_refused_in_one_line(arguments, variables, message):
    run = subprocess.run(
        [*TRAIN, *arguments], env=os.environ | variables, capture_output=True, text=True
    )
    [line] = run.stderr.splitlines()
    assert run.returncode == 2
    assert message in line


@pytest.mark.parametrize("missing", ["pyspark", "py4j"])
def test_without_classic_pyspark_a_command_says_what_to_install(missing):
    script = f"import sys; sys.modules[{missing!r}] = None; import lda_spark.__main__"
    run = subprocess.run([sys.executable, "-c", script, *TRAIN[3:]], capture_output=True, text=True)
    assert run.returncode == 2
    assert "needs classic Spark" in run.stderr


def test_a_connect_session_is_told_what_is_needed():
    session = type("SparkSession", (), {"__module__": "pyspark.sql.connect.session"})()
    with pytest.raises(UserError, match="Run it with spark-submit"):
        locate("model", session)
    with pytest.raises(UserError, match="Run it with spark-submit"):
        read_word_list(session, "stop.txt", "--stop-words")
