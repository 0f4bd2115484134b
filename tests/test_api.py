import inspect
import re
import subprocess
import sys

import numpy as np
import pytest

import lda_spark
from lda_spark import UserError
from tests.manual import DOCS, examples_of, run_examples
from tests.themes import THEMES, themes_of

TEXTS = ["Orbit, ROCKET <b>and</b> garlic soup!", None, "", "unheard of", "goal " * 500 + "drum"]

SERVICE = """
import sys
sys.modules["pyspark"] = None
import lda_spark
model = lda_spark.load_model(sys.argv[1])
lda_spark.save_model(model, sys.argv[2])
print(model.score({texts!r}).tobytes().hex())
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def notebook(spark, folder):
    return run_examples(examples_of("python.md"), spark, folder)


def test_the_examples_find_the_themes(notebook):
    themes = themes_of(notebook["shares"]["top_words"])
    assert set(themes) == set(THEMES)
    assert themes[notebook["weights"][0].argmax()] == "space"
    assert np.isnan(notebook["weights"][1]).all()


def test_a_model_prints_as_a_summary(notebook):
    model = notebook["model"]
    lines = repr(model).splitlines()
    assert lines[0].startswith(f"LDA model {model.model_id}: 4 topics, 48 words, alpha ")
    assert "120 read" in lines[1]
    assert " ".join(word for word, _ in model.top_words(3)) in lines[-1]


def test_a_process_without_pyspark_gives_the_bits_of_infer(notebook, spark, folder):
    rows = spark.createDataFrame(list(enumerate(TEXTS)), "id int, text string").coalesce(1)
    inferred = lda_spark.infer(folder / "model", rows).collect()
    expected = np.array([row.weights or [np.nan] * 4 for row in inferred], np.float32)
    command = [sys.executable, "-c", SERVICE.format(texts=TEXTS), folder / "model", folder / "copy"]
    assert subprocess.check_output(command, text=True).strip() == expected.tobytes().hex()
    assert repr(lda_spark.load_model(folder / "copy")) == repr(notebook["model"])


@pytest.mark.parametrize("name", ["topics", "topic_words", "history", "filtered_words"])
def test_a_table_is_the_same_from_memory_as_from_the_folder(notebook, spark, folder, name):
    frame = lda_spark.model_table(notebook["model"], name, spark)
    saved = spark.read.parquet(str(folder / "model" / name))
    assert (frame.dtypes, frame.collect()) == (saved.dtypes, saved.collect())


def test_a_saved_model_does_not_pass_for_one_with_doc_topics(notebook, spark, folder):
    with pytest.raises(UserError, match="has no doc_topics"):
        lda_spark.model_table(folder / "model", "doc_topics", spark)
    settings = {"topics": 4, "text_column": "body", "output": folder / "model"}
    with pytest.raises(UserError, match=r"other settings \(doc_topics\)"):
        lda_spark.train(notebook["frame"], **settings)


def test_doc_topics_is_read_from_a_folder_and_outlives_a_save(notebook, spark, tmp_path):
    settings = {"topics": np.int64(2), "iterations": 5, "text_column": "body", "output": tmp_path}
    model = lda_spark.train(notebook["frame"], **settings)
    lda_spark.save_model(model, tmp_path)
    assert lda_spark.model_table(tmp_path, "doc_topics", spark).count() == 120

    with pytest.raises(UserError, match="another model"):
        lda_spark.save_model(notebook["model"], tmp_path)
    lda_spark.save_model(notebook["model"], tmp_path, overwrite=True)
    assert lda_spark.load_model(tmp_path).model_id == notebook["model"].model_id


@pytest.mark.parametrize("name", [name for name in lda_spark.__all__ if name[0].islower()])
def test_every_function_is_documented_and_names_its_keywords(name):
    function = getattr(lda_spark, name)
    parameters = inspect.signature(function).parameters.values()
    assert function.__doc__
    assert all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters)
    assert f"| `{name}(" in (DOCS / "python.md").read_text()


def test_help_shows_each_setting_with_its_meaning():
    assert inspect.signature(lda_spark.train).parameters["holdout"].default == 0
    assert re.search(r"\n +topics: The number of topics", lda_spark.train.__doc__)


def test_a_misspelt_setting_is_refused():
    with pytest.raises(UserError, match=r"no setting named topic\. Did you mean topics\?"):
        lda_spark.train(None, topic=3)
