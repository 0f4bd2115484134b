import io
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from lda_spark.cli.main import main


def test_words_that_the_locale_lacks_are_escaped(tmp_path, monkeypatch):
    model = shutil.copytree(Path(__file__).parents[1] / "store" / "format_1", tmp_path / "model")
    (tmp_path / "names.txt").write_text("0: 体育", "utf-8")
    stdout = io.TextIOWrapper(io.BytesIO(), "latin-1", write_through=True)
    monkeypatch.setattr("sys.stdout", stdout)
    assert main(["name", "--model", str(model), "--names", str(tmp_path / "names.txt")]) == 0
    assert rb"\u4f53\u80b2" in stdout.buffer.getvalue()


def test_an_edit_imports_neither_pandas_nor_numba(tmp_path):
    model = Path(__file__).parents[1] / "store" / "format_1"
    flags = ["--model", model, "--merge", "0,1", "--output", tmp_path / "merged"]
    command = [sys.executable, "-X", "importtime", "-m", "lda_spark", "edit", *flags]
    imports = subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()
    assert "pyarrow" in imports
    assert not {"pandas.core.frame", "numba"} & set(imports)


def test_a_failure_while_tidying_up_after_sigterm_is_still_a_termination(monkeypatch, capsys):
    def run(_):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            raise ConnectionError("The JVM is gone.")

    monkeypatch.setattr("lda_spark.cli.topics.run", run)
    assert main(["topics", "--model", "any"]) == 143
    assert capsys.readouterr().err == "lda-spark: Terminated.\n"
