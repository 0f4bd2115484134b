import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from lda_spark import UserError, generate, select
from lda_spark.cli.main import main


def test_select_finds_the_true_number_of_topics(tmp_path, capsys):
    generate(documents=900, topics=10, words=500, length=60, beta=0.05, output=tmp_path / "g")
    out, saved = tmp_path / "out", tmp_path / "metrics.json"
    command = ["select", "--input", str(tmp_path / "g" / "documents"), "--output", str(out)]
    command += ["--topics", "5,10,40", "--folds", "2", "--iterations", "100", "--beta", "0.05"]
    assert main([*command, "--metrics-output", str(saved)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result == json.loads(saved.read_text())
    assert (result["best"]["topics"], result["best"]["beta"]) == (10, 0.05)

    scores, folds = (pq.read_table(out / name).to_pydict() for name in ("scores", "folds"))
    assert (scores["topics"], scores["recommended"]) == ([5, 10, 40], [False, True, False])
    for measure in ("perplexity", "coherence"):
        values = np.reshape(folds[measure], (3, 2))
        assert scores[measure] == pytest.approx(values.mean(axis=1))
        assert scores[f"{measure}_se"] == pytest.approx(np.ptp(values, axis=1) / 2)
    curve = (out / "curve.html").read_bytes()
    assert json.dumps(scores["perplexity"], separators=(",", ":")).encode() in curve

    (out / "curve.html").unlink()
    assert main(command) == 0
    again = capsys.readouterr()
    assert (json.loads(again.out), (out / "curve.html").read_bytes()) == (result, curve)
    assert "Sampling" not in again.err


def test_the_result_is_the_same_on_other_partitions(spark):
    documents = generate(spark, documents=60, topics=3, words=50, length=15, beta=0.2)
    options = {"topics": [3], "alpha": ["1/K"], "folds": 2, "iterations": 3, "sampler": "fast"}
    first = select(documents.coalesce(1), **options)
    assert select(documents.repartition(2), partitions=2, **options) == first
    assert first["best"]["fitted_alpha"] == pytest.approx(1 / 3)


def test_copies_of_one_document_cannot_fill_the_folds():
    documents = ["orbit rocket moon"] * 20
    with pytest.raises(UserError, match="lower --folds"):
        select(documents, topics=[2])
