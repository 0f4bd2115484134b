"""`documents`, `effects` and `explain` on a trained model."""

import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark.cli.main import main
from tests.themes import THEMES, texts

FIRST, SECOND = list(THEMES)[:2]


def corpus():
    """The first theme gives way to the second."""
    bodies = texts([FIRST], 60, seed=0) + texts([SECOND], 60, seed=1)
    return pa.table(
        {
            "key": [f"d{n}" for n in range(120)],
            "body": bodies,
            "day": [date(2024, 1, 1 + n // 30) for n in range(120)],
            "shelf": ["ab"[n % 2] for n in range(120)],
            "author": [n // 3 for n in range(120)],
        }
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    pq.write_table(corpus(), folder / "input.parquet")
    columns = {"text_column": "body", "id_column": "key", "keep_columns": "day,author"}
    lda_spark.train(
        corpus(), output=folder / "model", topics=2, iterations=30, max_df=1.0, **columns
    )
    for day in range(2):
        part, output = corpus().slice(60 * day, 60), folder / f"scores/day={day}"
        lda_spark.infer(folder / "model", part, output=output, **columns)
    return folder


@pytest.fixture
def run(folder, capsys):
    def run_(command, *flags, status=0):
        assert main(list(map(str, [command, "--model", folder / "model", *flags]))) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run_


def lines_of(printed):
    return list(map(json.loads, printed.splitlines()))


def numbers_of(lines):
    return [int(line["id"][1:]) for line in lines]


def test_a_query_a_topic_and_a_document_find_their_theme(run, folder):
    query = corpus()["body"][100].as_py()
    found = lines_of(run("documents", "--query", query, "--top", 4))
    assert len(found) == 4
    assert min(numbers_of(found)) >= 60
    assert [line["score"] for line in found] == sorted((x["score"] for x in found), reverse=True)
    assert max(numbers_of(lines_of(run("documents", "--topic", 1 - found[0]["top_topic"])))) < 60

    alike = lines_of(run("documents", "--like", "d7", "--input", folder / "input.parquet"))
    assert set(numbers_of(alike)) <= set(range(60)) - {7}
    for number, line in zip(numbers_of(alike), alike, strict=True):
        assert line["excerpt"].strip("… ") in corpus()["body"][number].as_py()


def test_saved_scores_the_input_and_the_models_table_give_the_same(run, folder):
    model = lda_spark.load_model(folder / "model")
    own = lda_spark.effects(folder / "model", by="Day", cluster="author")
    assert own == lda_spark.effects(model, corpus(), by="day", cluster="author")
    assert own == json.loads(
        run("effects", "--by=day", "--cluster=author", "--scores", folder / "scores")
    )
    listed = lda_spark.documents(model, corpus(), like="d3")
    assert listed == lda_spark.documents(model, corpus(), like="d3", scores=folder / "scores")


def test_effects_finds_the_change_and_writes_it(run, folder, tmp_path):
    result = json.loads(run("effects", "--by", "day", "--output", tmp_path / "effects.parquet"))
    falling, rising = sorted(result["topics"], key=lambda topic: topic["slope"])
    assert falling["slope_upper"] < 0 < rising["slope_lower"]
    assert rising["q_value"] < 1e-6
    assert rising["effect"] > 0.8
    assert rising["peak"] in ("2024-01-03", "2024-01-04")
    rows = pq.read_table(tmp_path / "effects.parquet").to_pylist()
    levels = [level for topic in result["topics"] for level in topic["levels"]]
    assert [{name: row[name] for name in levels[0]} for row in rows] == levels

    shelves = json.loads(run("effects", "--by", "shelf", "--input", folder / "input.parquet"))
    assert [(t["q_value"] > 0.5, t["peak"], "slope" in t) for t in shelves["topics"]] == [
        (True, None, False)
    ] * 2


def test_explain_prints_a_line_for_each_word(run):
    word = corpus()["body"][0].as_py().split()[0]
    first, second = lines_of(run("explain", "--text", f"the {word}"))
    assert first == {"word": "the", "topics": [], "reason": "stop word"}
    assert second["topics"][0]["probability"] > 0.9


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("documents", "exactly one of --topic, --like and --query"),
        ("documents --topic 2", "topics are 0 to 1"),
        ("documents --like nobody", "no scored document has the id 'nobody'"),
        ("documents --query the", "no word that the model knows: 'the' (stop word)"),
        ("documents --topic 0 --scores {}/nothing", "doesn't exist"),
        ("effects --by shelf", "no column 'shelf': it has only 'day', 'author'"),
        ("effects --by day --cluster shelf", "--cluster: doc_topics has no column 'shelf'"),
        ("effects --by day --input {0}/input.parquet --scores {0}/scores", "not both"),
        (
            "effects --by day --input {0}/input.parquet --output {0}/input.parquet --overwrite",
            "--output",
        ),
    ],
)
def test_mistakes(run, folder, command, message):
    assert message in run(*command.format(folder).split(), status=2)


def test_scores_must_be_of_the_model(folder):
    other = lda_spark.train(corpus(), topics=3, iterations=2, text_column="body", max_df=1.0)
    with pytest.raises(lda_spark.UserError, match="was scored by model"):
        lda_spark.documents(other, topic=0, scores=folder / "scores")
    with pytest.raises(lda_spark.UserError, match="no saved doc_topics"):
        lda_spark.effects(other, by="day")


def test_a_model_of_short_texts_finds_its_excerpts():
    short = [" ".join(text.split()[:6]) for text in texts(THEMES, 300, seed=2)]
    model = lda_spark.train(short, topics=4, iterations=20)
    assert model.weigher.votes is not None
    assert all(line["excerpt"] in short for line in lda_spark.documents(model, short, topic=0))
