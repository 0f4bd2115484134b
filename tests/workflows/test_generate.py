import pyarrow.parquet as pq

from lda_spark.cli.main import main
from lda_spark.model.generation import Process
from lda_spark.settings.generation import GenerateSettings

SHAPE = {"documents": 250, "topics": 3, "words": 40, "length": 20_000}


def test_the_job_writes_the_process_and_its_truth(tmp_path):
    flags = [f"--{name}={value}" for name, value in SHAPE.items()]
    assert main(["generate", *flags, f"--output={tmp_path}"]) == 0
    process = Process.draw(GenerateSettings(**SHAPE))
    assert process.chunks == 3
    for name, draw in (("documents", process.documents), ("doc_topics", process.doc_topics)):
        written = pq.read_table(tmp_path / name).sort_by("id")
        assert written["id"].to_pylist() == list(range(250))
        assert written.slice(249).to_pylist() == draw(2).slice(49).to_pylist()
    assert pq.read_table(tmp_path / "topic_words").to_pylist() == process.topic_words().to_pylist()
