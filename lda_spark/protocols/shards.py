"""What the loop needs from wherever the tokens are."""

from collections.abc import Callable
from typing import Protocol, Self

from lda_spark.arrays.layout import Array
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.sweeps import Sweep
from lda_spark.store.locations import Location


class Summable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


class ShardsLostError(Exception):
    """The assignments are gone. `start` or `restore` makes the shards usable again."""


class Shards(Protocol):
    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...

    def start(self, topics: int, draw: Callable[[Block], Array]) -> Counts:
        """Give each block the uint16 assignments of a picklable `draw`, and return the counts."""

    def sweep(self, sweep: Sweep, before: Counts) -> tuple[Counts, int]:
        """The counts after it, and the number of tokens that moved."""

    def total[Sum: Summable](self, measure: Callable[[Block, Array], Sum]) -> Sum:
        """The sum of a picklable measure of each block and its assignments. Keep it to integers."""

    def save(self, folder: Location) -> None:
        """Write the assignments by document key."""

    def restore(self, folder: Location, topics: int) -> Counts:
        """Take up what any shards of the same corpus saved, and return the word-topic counts."""
