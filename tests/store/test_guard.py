"""No command writes over what it reads."""

import pytest

import lda_spark
from lda_spark.cli.main import main
from tests.themes import THEMES, texts

READS = "--model current.json --input docs.csv"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs.csv").write_text("\n".join(["text", *texts(THEMES, 10, seed=0)]))
    (tmp_path / "link.csv").symlink_to("docs.csv")
    (tmp_path / "stop.txt").write_text("orbit")
    (tmp_path / "job.toml").write_text("overwrite = true")
    lda_spark.train("docs.csv", topics=2, iterations=3, output="model")
    lda_spark.publish("model", "current.json")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        f"report {READS} --output docs.csv --overwrite",
        f"report {READS} --output link.csv --overwrite",
        f"report {READS} --output current.json --overwrite",
        f"report {READS} --output job.toml --config job.toml",
        f"report {READS} --output model/manifest.json --overwrite",
        "export --model current.json --to csv --output current.json --overwrite",
        f"evaluate {READS} --metrics-output docs.csv",
        f"infer {READS} --output model --overwrite",
        "train --input docs.csv --topics 2 --output new --metrics-output docs.csv",
        "train --input docs.csv --topics 2 --stop-words stop.txt --output stop.txt --overwrite",
    ],
)
def test_an_output_that_is_an_input_is_refused(folder, command, capsys):
    before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    assert main(command.split()) == 2
    assert "lda-spark: --" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in before} == before
