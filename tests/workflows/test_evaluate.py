"""What train says of its model, and evaluate."""

import json
import math
from dataclasses import replace

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import GateError, UserError, evaluate, load_model, train, update
from lda_spark.cli.main import main
from lda_spark.model.topics import Topics
from tests.themes import THEMES, texts

TEXTS = texts(THEMES, 40, seed=0)
FRESH = texts(THEMES, 10, seed=1)
OPTIONS = {"topics": 4, "iterations": 60, "holdout": 0.2, "sampler": "fast"}


def frame(documents):
    ids = pa.array(range(len(documents)), pa.int64())
    return pa.table({"id": ids, "text": pa.array(documents, pa.string())})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    pq.write_table(frame([*TEXTS, None, "orbit rocket hapax"]), folder / "in.parquet")
    train(folder / "in.parquet", output=folder / "model", intervals=0.9, **OPTIONS)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return load_model(folder / "model")


def test_typical_documents_lead_their_topics_in_doc_topics(folder, model):
    rows = pq.read_table(folder / "model" / "doc_topics").to_pylist()
    for topic in model.tables["topics"].to_pylist():
        own = [row for row in rows if row["top_topic"] == topic["topic"]]
        weights = {row["id"]: max(row["weights"]) for row in own}
        assert topic["typical_weights"] == sorted(set(weights.values()), reverse=True)[:5]
        assert topic["typical_weights"] == [weights[id] for id in topic["typical_documents"]]
    assert model.facts["warnings"] == []
    assert duckdb.sql(f"from '{folder}/model/topics/*.parquet'").shape[0] == 4


def test_scores_and_diagnostics_are_the_same_on_other_partitions(spark, folder, model):
    documents = spark.read.parquet(str(folder / "in.parquet")).repartition(3)
    other = train(documents, doc_topics=False, intervals=0.9, **OPTIONS)
    assert other.facts["scores"] == model.facts["scores"]
    for name in ("topics", "learned_documents", "recent_documents"):
        assert other.tables[name].to_pylist() == model.tables[name].to_pylist()
    new = update(model, FRESH, holdout=0.2, iterations=10)
    gates = [evaluate(new, given, baseline=model) for given in (documents, folder / "in.parquet")]
    assert gates[0] == gates[1]


def test_top_words_have_intervals_on_request(folder, model, capsys):
    row = model.tables["topics"].to_pylist()[0]
    lower, upper = row["top_word_lower"][0], row["top_word_upper"][0]
    assert lower < row["top_word_probabilities"][0] < upper

    assert main(["topics", "--model", str(folder / "model"), "--intervals", "0.9"]) == 0
    assert f"{lower:.3%} to {upper:.3%}" in capsys.readouterr().out


def test_evaluate_repeats_the_hold_out_and_saves_what_it_prints(folder, model, capsys):
    saved = folder / "metrics.json"
    saved.write_text('{"perplexity": 1}')
    arguments = ["--model", str(folder / "model"), "--input", str(folder / "in.parquet")]
    assert main(["evaluate", *arguments, "--unseen-only", "--metrics-output", str(saved)]) == 0
    metrics, documents = json.loads(capsys.readouterr().out), model.facts["documents"]
    assert metrics == json.loads(saved.read_text())
    assert metrics["perplexity"] == model.facts["scores"]["perplexity"]
    assert metrics["scored_documents"] == documents["held_out"]
    assert metrics["learned_document_share"] == documents["used"] / (documents["read"] - 1)
    # A document draws on the twelve words of its theme, which are not equally likely.
    assert 10 < metrics["perplexity"] < 12.5


def test_metrics_never_replace_another_file(folder, capsys):
    manifest = folder / "model" / "manifest.json"
    before = manifest.read_bytes()
    arguments = ["--model", str(folder / "model"), "--input", str(folder / "in.parquet")]
    assert main(["evaluate", *arguments, "--metrics-output", str(manifest)]) == 2
    assert manifest.read_bytes() == before
    messages = capsys.readouterr().err
    assert "--metrics-output" in messages
    assert "flatters" in messages


def test_stop_words_are_not_unknown_and_absent_top_words_score_finitely(model):
    metrics = evaluate(model, frame(["the orbit of a rocket moon hapax zebra", None]))
    assert metrics["unknown_token_share"] == 2 / 5
    assert -1 < metrics["coherence"] < -0.9
    assert math.isfinite(metrics["umass"])


@pytest.mark.parametrize("documents", [[], ["zebra yak"]])
def test_nothing_to_score_is_the_users_mistake(model, documents):
    with pytest.raises(UserError, match="nothing to score"):
        evaluate(model, frame(documents))


def test_a_poor_run_is_flagged_in_the_summary_and_fails_the_gate(folder, capsys):
    source, poor, saved = (
        ["--input", str(folder / "in.parquet")],
        str(folder / "poor"),
        folder / "m",
    )
    flags = ["--topics", "12", "--iterations", "3", "--sampler", "fast", "--holdout", "0.1"]
    assert main(["train", *source, "--output", poor, *flags, "--metrics-output", str(saved)]) == 0
    printed, scores = capsys.readouterr(), json.loads(saved.read_text())
    assert printed.err.count("still improving") == 1
    assert "Near-duplicate topics" in printed.err
    assert "held-out perplexity" in printed.err
    assert "(near-duplicate)" in printed.out

    gate = ["evaluate", *source, "--model", poor, "--baseline", str(folder / "model")]
    assert main([*gate, "--metrics-output", str(saved)]) == 3
    metrics = json.loads(saved.read_text())
    assert metrics == json.loads(capsys.readouterr().out)
    assert metrics["change"] == metrics["perplexity"] / metrics["baseline"]["perplexity"] - 1
    assert not metrics["passed"]
    # The smaller hold-out lies within the larger, so it is all that neither has learned.
    assert metrics["scored_documents"] == scores["documents"]["held_out"]
    assert main([*gate, "--margin", str(metrics["change"] * 1.01)]) == 0


def test_a_baseline_is_compared_on_shared_words_and_by_its_own_keys(folder, model):
    (folder / "stop.txt").write_text("orbit\nbread\ngoal\nguitar\n")
    options = OPTIONS | {"holdout": 0, "stop_words": str(folder / "stop.txt")}
    old = train(frame(TEXTS + FRESH[:15]), **options)
    metrics = evaluate(model, frame(FRESH), baseline=old)
    assert metrics["scored_documents"] == 25
    # On its own four more words the model would be about 10% worse.
    assert abs(metrics["change"]) < 0.03

    with pytest.raises(UserError, match="--holdout"):
        evaluate(old, frame(TEXTS), baseline=model)
    with pytest.raises(GateError, match="can't be compared"):
        evaluate(model, frame(TEXTS), baseline=old)


def test_an_unchanged_model_passes_on_an_empty_day_and_a_changed_one_does_not(model):
    assert evaluate(model, frame([]), baseline=model)["passed"]
    changed = replace(model, topics=Topics(model.topics.word_topic, np.ones(4), 0.5))
    with pytest.raises(GateError) as failure:
        evaluate(changed, frame([]), baseline=model)
    assert failure.value.metrics["perplexity"] is None
