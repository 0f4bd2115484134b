"""What this machine offers. It decides speed and refusals, never a result."""

import os
from contextlib import suppress
from pathlib import Path

import psutil


def cores() -> int:
    return os.process_cpu_count() or 1


def memory_bytes() -> int:
    """The machine's memory, or the container's if that is less."""
    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def used_bytes() -> int:
    """By this process."""
    return int(psutil.Process().memory_info().rss)
