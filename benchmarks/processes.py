"""Watching the memory of a process and all its children."""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.stopwatch import Stopwatch

_SECONDS_BETWEEN_LOOKS = 0.25

Sizes = list[tuple[str, float]]


def resident_memory(driver: psutil.Process) -> Sizes:
    """In GB, of the `driver`, `java`, each `worker`, and `all`."""
    sizes = [("driver", driver.memory_info().rss / 1e9)]
    for child in driver.children(recursive=True):
        with suppress(psutil.Error):  # It has ended.
            is_java = Path(child.exe()).name == "java"
            # While the JVM starts a program, a child under a thread's name shares all its memory.
            if is_java == (child.name() == "java"):
                sizes.append(("java" if is_java else "worker", child.memory_info().rss / 1e9))
    return [*sizes, ("all", sum(size for _, size in sizes))]


@contextmanager
def peaks_of(look: Callable[[], Sizes]) -> Iterator[dict[str, float]]:
    peaks: dict[str, float] = {}
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(psutil.Error):
                for kind, size in look():
                    peaks[kind] = max(peaks.get(kind, 0), round(size, 2))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()


def run_command(*arguments: object) -> tuple[float, dict[str, float]]:
    """The seconds and the peaks of `resident_memory` of `lda-spark` with these arguments."""
    command = [str(Path(sys.executable).with_name("lda-spark")), *map(str, arguments)]
    with Stopwatch() as clock:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        with peaks_of(lambda: resident_memory(process)) as peaks:
            status = process.wait()
    if status:
        raise subprocess.CalledProcessError(status, command)
    return clock.seconds, peaks
