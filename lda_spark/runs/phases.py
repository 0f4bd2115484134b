"""The wall time of a run's phases."""

import time


class Phases:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._last = time.perf_counter()

    def end(self, phase: str) -> None:
        """Count the time since the last phase ended."""
        now = time.perf_counter()
        self.seconds[phase] = self.seconds.get(phase, 0) + now - self._last
        self._last = now

    def rounded(self) -> dict[str, float]:
        return {phase: round(seconds, 3) for phase, seconds in self.seconds.items()}
