"""What every engine promises the steps above it."""

import datetime
import operator
from decimal import Decimal
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

from lda_spark.arrays.bags import Bags
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.locations import LocalLocation
from lda_spark.store.snapshots import Snapshots
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, drawn_documents, size_of

WORDS = 200
DOCUMENTS = drawn_documents(words=WORDS)
TABLE = pa.table(
    {
        "id": pa.array([3, 1, 2], pa.int16()),
        "Text": ["é\0中", None, ""],
        "text": ["same", "but for", "its case"],
        "at": pa.array([0, None, 1_700_000_000_000_001], pa.timestamp("us", "UTC")),
        "day": [datetime.date(1500, 1, 1), None, datetime.date(2027, 1, 1)],
        "price": [Decimal("1.50"), None, Decimal("-0.01")],
        "review": [{"body": "a", "stars": 1}, None, {"body": None, "stars": 2}],
        "replies": [[{"body": "b"}, {"body": "c"}], None, []],
    }
)
PLAIN = TABLE.drop_columns("Text")


def numbers(engine, count):
    batches = engine.range(count, 7).batches()
    return batches.map_partitions(lambda part: (n for rows in part for n in rows["id"].to_pylist()))


def test_items_are_mapped_and_reduced(engine):
    squares = numbers(engine, 50).map(lambda n: n * n)
    assert squares.reduce(operator.add, 0) == sum(n * n for n in range(50))
    assert squares.map_partitions(lambda _: []).reduce(operator.add, "none") == "none"


def test_an_exchange_brings_equal_numbers_together(engine):
    def scatter(count, part):
        return ((n % 10 % count, n % 10) for n in part)

    groups = numbers(engine, 50).exchange(scatter).map_partitions(lambda part: [list(part)])
    found = groups.collect()
    assert sorted(n for group in found for n in group) == sorted([*range(10)] * 5)
    assert sum(len(set(group)) for group in found) == 10


def test_batches_follow_each_other_whether_cached_or_not(engine):
    with numbers(engine, 9).cached() as kept:
        both = kept.followed_by(numbers(engine, 3).map(operator.neg))
        assert sorted(both.collect()) == [-2, -1, 0, *range(9)]


def test_what_is_cached_is_computed_once(engine):
    draws = numbers(engine, 9).map(lambda _: np.random.default_rng().random())
    with draws.cached() as kept:
        assert sorted(kept.collect()) == sorted(kept.collect())


def test_a_table_keeps_its_types_and_nulls_in_a_folder(engine, tmp_path):
    engine.from_arrow(PLAIN).write(folder := LocalLocation(tmp_path / "a [table]"))
    files = [folder / name for name in folder.children() if name.startswith("part-")]
    assert engine.read_table(files).to_arrow().sort_by("id").equals(PLAIN.sort_by("id"))


def test_an_empty_table_is_written_with_its_columns(engine, tmp_path):
    engine.from_arrow(PLAIN.slice(0, 0)).write(folder := LocalLocation(tmp_path / "empty"))
    files = [folder / name for name in folder.children() if name.startswith("part-")]
    assert engine.read_table(files).to_arrow().equals(PLAIN.slice(0, 0))


def test_columns_are_selected_by_exact_name_and_by_field(engine):
    paths = {"a": ("Text",), "b": ("review", "body"), "c": ("replies", "body"), "row": ()}
    rows = engine.from_arrow(TABLE).select(paths)
    found = rows.to_arrow().sort_by("row")
    assert found.schema == rows.schema
    assert found.drop_columns("row").to_pydict() == {
        "a": ["é\0中", None, ""],
        "b": ["a", None, None],
        "c": [["b", "c"], None, []],
    }
    assert len(rows.head(2)) == 2


def test_batches_become_a_table(engine):
    rows = engine.range(20, 6)
    schema = pa.schema({"id": pa.int64(), "half": pa.float32()})

    def with_halves(batch):
        return batch.append_column("half", pa.array(batch["id"].to_numpy() / 2, pa.float32()))

    made = rows.with_batches(rows.batches().map(with_halves), schema).to_arrow().sort_by("id")
    assert made["half"].to_pylist() == [n / 2 for n in range(20)]


def shards_of(engine, documents, count):
    def third(batch):
        return Bags.join([bags_of(documents[n::3]) for n in batch["id"].to_pylist()])

    return engine.shards(engine.range(3, 2).batches().map(third), np.full(WORDS, 4), count)


def plan_for(documents, sampler, iterations=4):
    settings = ModelSettings(topics=4), SamplerSettings(sampler=sampler, iterations=iterations)
    return make_plan(*settings, size_of(bags_of(documents), WORDS))


def assert_is_the_fit_of_one_thread(fitted, documents, plan):
    with ThreadShards(bags_of(documents), WORDS, 1) as shards:
        expected = fit(shards, plan)
    pairs = fitted.topics.word_topic, expected.topics.word_topic
    assert all(map(np.array_equal, *pairs, strict=True))
    assert fitted.history.drop_columns("seconds") == expected.history.drop_columns("seconds")


def test_more_shards_than_documents_give_the_bits_of_one_thread(engine):
    documents = DOCUMENTS[:3] * 2
    plan = plan_for(documents, "dense", iterations=2)
    with shards_of(engine, documents, 9) as shards:
        assert_is_the_fit_of_one_thread(fit(shards, plan), documents, plan)


class KilledError(Exception):
    pass


def test_a_killed_run_resumes_on_other_shards_with_the_same_bits(engine, tmp_path, caplog):
    plan = plan_for(DOCUMENTS, "sparse")
    snapshots = partial(Snapshots, LocalLocation(tmp_path), 0)

    def die(iteration, *_):
        if iteration == 3:
            raise KilledError

    with shards_of(engine, DOCUMENTS, 2) as shards, pytest.raises(KilledError):
        fit(shards, plan, snapshots(), die)
    with shards_of(engine, DOCUMENTS, 3) as shards, caplog.at_level("INFO"):
        assert_is_the_fit_of_one_thread(fit(shards, plan, snapshots()), DOCUMENTS, plan)
    assert "Resuming after iteration" in caplog.text
