import pyarrow.parquet as pq

from jobs import demo_corpus


def test_presidents_of_one_surname_are_apart(tmp_path):
    demo_corpus.main(tmp_path / "passages.parquet")
    passages = pq.read_table(tmp_path / "passages.parquet")
    terms = passages.group_by("president").aggregate([("year", "min"), ("year", "max")])
    years = [row["year_max"] - row["year_min"] for row in terms.to_pylist()]
    assert len(years) > 40
    assert max(years) <= 12
