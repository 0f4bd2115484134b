"""docs/topics.md, on generated documents in place of the speeches."""

import re
import shlex

import pyarrow as pa
import pyarrow.parquet as pq

from lda_spark import load_model
from lda_spark.cli.main import main
from tests.corpora import drawn_documents
from tests.manual import DOCS

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / "topics.md").read_text(), re.S | re.M)


def test_every_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "demo").mkdir()
    drawn = drawn_documents(documents=510, topics=7, words=400, length=32, beta=0.05)
    texts = [" ".join(f"w{word}" for word in words) for words in drawn]
    pq.write_table(pa.table({"text": texts}), "demo/passages.parquet")
    for number, (language, code) in enumerate(BLOCKS):
        if language == "python":
            capsys.readouterr()
            exec(code, {})
            printed, shown = capsys.readouterr().out, BLOCKS[number + 1][1]
            assert sorted(printed.splitlines()) == sorted(shown.splitlines())
        for command, *words in map(shlex.split, code.splitlines() * (language == "sh")):
            if command == "echo":
                (tmp_path / words[-1]).write_text(words[0])
            else:
                assert main(words) == 0, words
    sizes = {name: len(load_model(f"demo/{name}").topics) for name in ("model", "tidied", "seven")}
    assert sizes == {"model": 7, "tidied": 4, "seven": 7}
    assert load_model("demo/six").names == {0: "Foreign affairs"}
