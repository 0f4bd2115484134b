"""Getting functions to the executors, with the models that they carry."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyspark import cloudpickle

# pyspark broadcasts a function of over 1 MB by itself, and never releases it.
_LARGE = 500_000


class Shipper:
    """`broadcast` is a SparkContext's. Without one, every function travels in its plan."""

    def __init__(self, broadcast: Callable[[bytes], Any] | None = None) -> None:
        self._broadcast = broadcast
        self._sent: list[Any] = []

    def ship(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        data = cloudpickle.dumps(function, pickle.HIGHEST_PROTOCOL)
        if self._broadcast is None or len(data) < _LARGE:
            return partial(_call, data)
        self._sent.append(self._broadcast(data))
        return partial(_call_broadcast, self._sent[-1])

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """Release what is shipped inside."""
        earlier = len(self._sent)
        try:
            yield
        finally:
            while len(self._sent) > earlier:
                self._sent.pop().destroy()

    def leave_to_spark(self) -> None:
        """For a lazy result, which needs its functions for as long as it lives."""
        self._sent.clear()


def _call(data: bytes, given: Any) -> Any:
    return iter(pickle.loads(data)(given))


def _call_broadcast(broadcast: Any, given: Any) -> Any:
    return _call(broadcast.value, given)
