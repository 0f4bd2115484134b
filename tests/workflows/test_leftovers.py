"""A committer that keeps the files of a failed task, as Hadoop's algorithm 2 may."""

import pytest

from lda_spark import UserError, infer, train
from lda_spark.engines.embedded.rows import StreamedRows
from tests.themes import THEMES, texts

TEXTS = texts(THEMES, 5, seed=0)


def test_a_failed_tasks_files_are_never_committed(tmp_path, monkeypatch):
    model, write = train(TEXTS, topics=2, iterations=5), StreamedRows.write

    def write_with_leftover(rows, folder):
        write(rows, folder)
        (folder / "part-attempt-0.parquet").write((folder / folder.children()[0]).read())

    monkeypatch.setattr(StreamedRows, "write", write_with_leftover)
    with pytest.raises(UserError, match="20 documents were read and 40 were written"):
        infer(model, TEXTS, output=tmp_path / "scores")
    with pytest.raises(UserError, match="a failed task left files"):
        train(TEXTS, topics=2, iterations=5, output=tmp_path / "model")
    assert list(tmp_path.iterdir()) == []
