"""The examples of the pages on analysis and the report, on a part of the demo's passages."""

import re
import shlex

import pyarrow.parquet as pq

from jobs import demo_corpus
from lda_spark.cli.main import main
from tests.manual import DOCS
from tests.report.samples import data_of


def test_the_examples_run(tmp_path):
    passages = tmp_path / "passages.parquet"
    demo_corpus.main(passages)
    every = pq.read_table(passages)
    named = every["id"].to_pylist().index("1895 Cleveland #27")
    pq.write_table(every.take(list(range(named % 10, len(every), 10))), passages)
    variables = {}
    for page in ("analysis.md", "report.md"):
        text = (DOCS / page).read_text().replace("demo/", f"{tmp_path}/")
        for language, code in re.findall(
            r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE
        ):
            if language == "python":
                exec(code, variables)
            else:
                for line in code.splitlines():
                    assert main(shlex.split(line)[1:]) == 0, line
    assert len(variables["best"]) == 3
    assert variables["rising"]
    assert data_of((tmp_path / "excerpts.html").read_text())["topics"][0]["documents"][0]["excerpt"]
    assert not data_of((tmp_path / "topics.html").read_text())["hasExcerpts"]
