import pytest

from tests.manual import examples_of, run_examples
from tests.themes import THEMES, themes_of


def test_the_examples_find_the_themes_and_their_number(spark, tmp_path):
    with pytest.warns(UserWarning, match="no effect.*optimizer.*maxIter=20"):
        seen = run_examples(examples_of("mllib.md"), spark, tmp_path)
    words = seen["loaded"].stages[1].vocabulary
    described = seen["model"].describeTopics(5).collect()
    assert set(themes_of([words[i] for i in row.termIndices] for row in described)) == set(THEMES)
    assert seen["best"].getK() == len(THEMES)


def test_the_first_example_is_a_program_for_mllib(spark, tmp_path):
    program = examples_of("mllib.md")[0].replace("lda_spark.ml", "pyspark.ml.clustering")
    seen = run_examples([program.replace("maxIter=20", "maxIter=1")], spark, tmp_path)
    assert type(seen["model"]).__module__ == "pyspark.ml.clustering"
