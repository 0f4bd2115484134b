"""Tables of counts, summed by key across all partitions."""

from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa

from lda_spark.corpus.fingerprints import value_hashes
from lda_spark.protocols.batches import Batches

_ROWS_TO_COMBINE = 2_000_000


def summed_across(tables: Batches[pa.Table], keys: list[str]) -> Batches[pa.Table]:
    """Each key is in one row overall, and rows that share the first key are in one table."""
    add = partial(summed, keys)
    return tables.map_partitions(add).exchange(partial(scatter_by, keys[0])).map_partitions(add)


def summed(keys: list[str], tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """One table, unless there are none. The keys are the first columns, and the rest are added."""

    def combined(parts: list[pa.Table]) -> pa.Table:
        names = parts[0].column_names
        groups = pa.concat_tables(parts).group_by(keys, use_threads=False)
        return groups.aggregate([(name, "sum") for name in names[len(keys) :]]).rename_columns(
            names
        )

    parts: list[pa.Table] = []
    for table in tables:
        parts.append(table)
        if sum(map(len, parts[1:])) > max(_ROWS_TO_COMBINE, len(parts[0])):
            parts = [combined(parts)]
    if parts:
        yield combined(parts)


def scatter_by(key: str, count: int, tables: Iterable[pa.Table]) -> Iterator[tuple[int, pa.Table]]:
    for table in tables:
        numbers = value_hashes(table[key].combine_chunks()) % count
        for number in range(count):
            yield number, table.filter(numbers == number)
