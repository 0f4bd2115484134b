"""Items in partitions, and the few operations that every step is written in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial


class Batches[Item](ABC):
    """Lazy, and computed anew by each `reduce` or `collect` unless it is `cached`.

    Functions and items must be picklable. A result mustn't depend on how the items are cut,
    placed or ordered, and a function may run on several threads, or twice.
    """

    def map[Result](self, function: Callable[[Item], Result]) -> Batches[Result]:
        return self.map_partitions(partial(map, function))

    @abstractmethod
    def map_partitions[Result](
        self, function: Callable[[Iterable[Item]], Iterable[Result]]
    ) -> Batches[Result]: ...

    @abstractmethod
    def reduce(self, add: Callable[[Item, Item], Item], zero: Item) -> Item:
        """`zero` if there are no items. `add` mustn't depend on order: keep to integers."""

    @abstractmethod
    def exchange[Part](
        self, scatter: Callable[[int, Iterable[Item]], Iterable[tuple[int, Part]]]
    ) -> Batches[Part]:
        """Bring together the parts that have the same number, as one partition.

        `scatter(count, partition)` yields parts with numbers below `count`, which the engine picks.
        """

    @abstractmethod
    def followed_by(self, others: Batches[Item]) -> Batches[Item]:
        """The partitions of both, which must be of one engine."""

    @abstractmethod
    def cached(self) -> AbstractContextManager[Batches[Item]]:
        """The same items, computed once and kept inside the `with`."""

    @abstractmethod
    def collect(self) -> list[Item]: ...
