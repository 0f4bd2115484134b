"""Showing how far a run is: a bar on a terminal, log lines elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 10

log = logging.getLogger(__name__)


@contextmanager
def progress(iterations: int) -> Iterator[Callable[[int], None]]:
    """Yields the function to call after each iteration."""
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        with tqdm(total=iterations, desc="Sampling", unit="sweep", leave=False) as bar:
            yield lambda iteration: bar.update(iteration - bar.n)
        return
    last_line, sweeps = time.monotonic(), 0

    def report(iteration: int) -> None:
        nonlocal last_line, sweeps
        sweeps, elapsed = sweeps + 1, time.monotonic() - last_line
        if elapsed >= _SECONDS_BETWEEN_LINES:
            left = tqdm.format_interval(elapsed / sweeps * (iterations - iteration))
            log.info("Iteration %d of %d, %s left.", iteration, iterations, left)
            last_line, sweeps = time.monotonic(), 0

    yield report
