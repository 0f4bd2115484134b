"""Batches on a pool of threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain

from lda_spark.errors import UserError
from lda_spark.machine import cores, memory_bytes, used_bytes
from lda_spark.protocols.batches import Batches

type Partition[Item] = Callable[[], Iterable[Item]]

_MOST_OF_MEMORY = 0.8


@dataclass(frozen=True)
class ThreadBatches[Item](Batches[Item]):
    """The caller's thread reads the partitions one by one, and the pool computes them."""

    partitions: Callable[[], Iterable[Partition[Item]]]

    @staticmethod
    def of[Given](read: Callable[[], Iterable[Given]]) -> ThreadBatches[Given]:
        """Each item that `read` gives is a partition."""
        return ThreadBatches(lambda: (partial(list, [item]) for item in read()))

    def map_partitions[Result](
        self, function: Callable[[Iterable[Item]], Iterable[Result]]
    ) -> ThreadBatches[Result]:
        def apply(partition: Partition[Item]) -> Iterable[Result]:
            return function(partition())

        return ThreadBatches(lambda: (partial(apply, each) for each in self.partitions()))

    def reduce(self, add: Callable[[Item, Item], Item], zero: Item) -> Item:
        items = iter(self)
        return reduce(add, items, next(items, zero))

    def exchange[Part](
        self, scatter: Callable[[int, Iterable[Item]], Iterable[tuple[int, Part]]]
    ) -> ThreadBatches[Part]:
        def gathered() -> Iterator[Partition[Part]]:
            groups: list[list[Part]] = [[] for _ in range(cores())]
            for number, part in self.map_partitions(partial(scatter, len(groups))):
                groups[number].append(part)
            return (partial(iter, group) for group in groups)

        return ThreadBatches(gathered)

    def followed_by(self, others: Batches[Item]) -> ThreadBatches[Item]:
        assert isinstance(others, ThreadBatches)
        return ThreadBatches(lambda: chain(self.partitions(), others.partitions()))

    @contextmanager
    def cached(self) -> Iterator[ThreadBatches[Item]]:
        items = self.collect()
        try:
            yield ThreadBatches.of(lambda: items)
        finally:
            items.clear()

    def collect(self) -> list[Item]:
        return list(self)

    def __iter__(self) -> Iterator[Item]:
        """In order, with only a few partitions in memory at a time."""
        with ThreadPoolExecutor(cores()) as pool:
            lists = pool.map(lambda each: list(each()), self.partitions(), buffersize=cores() + 1)
            for items in lists:
                _require_room()
                yield from items


def _require_room() -> None:
    """An input's size was only an estimate, and nothing here spills to disk."""
    used, memory = used_bytes(), memory_bytes()
    if used > _MOST_OF_MEMORY * memory:
        raise UserError(
            f"The input is too large for the embedded engine, which has taken {used / 1e9:,.1f} GB "
            f"of this machine's {memory / 1e9:,.1f} GB. Add --engine spark."
        )
