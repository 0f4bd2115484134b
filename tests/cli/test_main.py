import io
import shutil
from pathlib import Path

from lda_spark.cli.main import main


def test_words_that_the_locale_lacks_are_escaped(tmp_path, monkeypatch):
    model = shutil.copytree(Path(__file__).parents[1] / "store" / "format_1", tmp_path / "model")
    (tmp_path / "names.txt").write_text("0: 体育", "utf-8")
    stdout = io.TextIOWrapper(io.BytesIO(), "latin-1", write_through=True)
    monkeypatch.setattr("sys.stdout", stdout)
    assert main(["name", "--model", str(model), "--names", str(tmp_path / "names.txt")]) == 0
    assert rb"\u4f53\u80b2" in stdout.buffer.getvalue()
