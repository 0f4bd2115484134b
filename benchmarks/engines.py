"""A sweep's seconds and the memory of all processes, early and late in a run, on each engine."""

import argparse
import json
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet as pq

from benchmarks.processes import resident_memory
from tests.servers import connect_server

FLAGS = {"embedded": ["--engine=embedded"], "classic": ["--partitions=2"], "connect": None}
_PARTS = 5


def measure(engine: str, train: list[str], out: Path) -> dict[str, object]:
    with ExitStack() as cleanup:
        flags, servers = FLAGS[engine], []
        if flags is None:
            address, server = cleanup.enter_context(connect_server(out, memory="4g"))
            flags, servers = [f"--remote={address}", "--partitions=2"], [server]
        command = [sys.executable, "-m", "lda_spark", "train", *train, *flags]
        started, sizes = time.perf_counter(), []
        with (out / "log").open("w") as log:
            process = psutil.Popen([*command, f"--output={out}/model"], stdout=log, stderr=log)
            while process.poll() is None:
                try:
                    sizes.append(sum(resident_memory(p)[-1][1] for p in [process, *servers]))
                except psutil.Error:
                    break
                time.sleep(0.25)
        assert process.wait() == 0, (out / "log").read_text()
        seconds = time.perf_counter() - started
    sweeps = pq.read_table(out / "model/history")["seconds"].to_numpy()
    return {
        "engine": engine,
        "model": json.loads((out / "model/manifest.json").read_text())["model_id"],
        "seconds": round(seconds, 1),
        "median sweep": round(float(np.median(sweeps)), 3),
        "by fifth": [round(float(np.median(part)), 3) for part in np.array_split(sweeps, _PARTS)],
        "peak GB by fifth": [round(part.max(), 2) for part in np.array_split(sizes, _PARTS)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a Parquet file with a column text")
    parser.add_argument("--topics", default="100")
    parser.add_argument("--iterations", default="300")
    parser.add_argument("--engines", nargs="+", choices=FLAGS, default=list(FLAGS))
    given = parser.parse_args()
    train = [f"--input={given.source}", f"--topics={given.topics}"]
    for engine in given.engines:
        with tempfile.TemporaryDirectory() as out:
            figures = measure(engine, [*train, f"--iterations={given.iterations}"], Path(out))
        print(json.dumps(figures, default=float), flush=True)


if __name__ == "__main__":
    main()
