import pytest

from lda_spark.cli.arguments import parse
from lda_spark.cli.main import COMMANDS, main

TRAIN = ["train", "--input", "a", "--output", "b"]


def config(tmp_path, text, encoding="utf-8"):
    (tmp_path / "job.toml").write_bytes(text.encode(encoding))
    return ["--config", str(tmp_path / "job.toml")]


def test_a_flag_beats_the_commands_table_which_beats_the_top(tmp_path):
    text = """
        topics = 5
        seed = 1
        min-df = 2
        length = 7
        no-doc-topics = true
        [train]
        seed = 2
        min_df = 3
        [infer]
        top_topics = 1
    """.replace("\n", "\r\n")
    flags = [*config(tmp_path, text, "utf-8-sig"), "--min-df=4", "--input", "c", "d"]
    _, values = parse(COMMANDS, [*TRAIN, *flags])
    given = {"input": ["a", "c", "d"], "output": "b", "min_df": "4"}
    assert values == given | {"topics": 5, "seed": 2, "doc_topics": False}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "COMMAND"),
        (["fit"], "'fit'"),
        (["train", "--output=b"], "--input is required"),
        ([*TRAIN, "--topics=0"], "--topics"),
        ([*TRAIN, "--topics=many"], "--topics"),
        ([*TRAIN, "--topics=30001"], "30000"),
        ([*TRAIN, "--topics=2", "--iteration=5"], "--iteration=5"),
        ([*TRAIN, "--topics=2", "--alpha=1,2,3"], "--alpha has 3 values"),
        ([*TRAIN, "--topics=2", "--beta=nan"], "--beta"),
        ([*TRAIN, "--topics=2", "--config=missing.toml"], "missing.toml"),
        (["train", "--input=a", "--topics=2"], "--output is required"),
        (["topics", "--model=missing"], "missing"),
    ],
)
def test_a_mistake_exits_2_with_one_line(arguments, cause, capsys):
    assert main(arguments) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("topcs = 5", "utf-8", "'topcs'"),
        ("topics = ", "utf-8", "line 1"),
        ("topics = 5", "utf-16", "UTF-8"),
    ],
)
def test_a_bad_config_names_its_fault(tmp_path, capsys, text, encoding, cause):
    assert main([*TRAIN, *config(tmp_path, text + "\n", encoding)]) == 2
    assert cause in capsys.readouterr().err
