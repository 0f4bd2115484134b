"""Showing how far a run is: a bar on a terminal, log lines elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

lazy from tqdm import tqdm

from lda_spark.training.schedule import Schedule

_SECONDS_BETWEEN_LINES = 10
_BAR = "Sampling: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"

log = logging.getLogger(__name__)


@contextmanager
def progress(stages: Sequence[Schedule]) -> Iterator[Callable[[int, int], None]]:
    """Yields the function to call after each iteration, with its stage and its number there."""
    iterations = sum(stage.iterations for stage in stages)
    all_work = sum(stage.iterations / stage.thinning for stage in stages)

    def place(number: int, iteration: int) -> tuple[int, float]:
        """The run's iterations so far, and their work in sweeps of the whole corpus."""
        done = [*(stage.iterations for stage in stages[:number]), iteration]
        return sum(done), sum(n / stage.thinning for n, stage in zip(done, stages, strict=False))

    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        with tqdm(total=all_work, bar_format=_BAR, leave=False) as bar:

            def draw(number: int, iteration: int) -> None:
                done, work = place(number, iteration)
                bar.set_postfix_str(f"sweep {done} of {iterations}", refresh=False)
                bar.update(work - bar.n)

            yield draw
        return
    last_time, last_work = time.monotonic(), None

    def report(number: int, iteration: int) -> None:
        nonlocal last_time, last_work
        (done, work), elapsed = place(number, iteration), time.monotonic() - last_time
        # A run that resumes, or goes back after a loss, didn't start where the last line was.
        if last_work is None or work <= last_work:
            last_work = place(number, iteration - 1)[1]
        if elapsed >= _SECONDS_BETWEEN_LINES:
            left = tqdm.format_interval(elapsed / (work - last_work) * (all_work - work))
            log.info("Iteration %d of %d, %s left.", done, iterations, left)
            last_time, last_work = time.monotonic(), work

    yield report
