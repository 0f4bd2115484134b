"""pyspark's daemon for Python workers, as a local Spark of ours starts it."""

import sys
from importlib.machinery import PathFinder
from typing import Any


def main() -> None:
    # Spark puts pyspark's zip first, whose modules every worker would have to compile anew.
    folders = [path for path in sys.path if not path.endswith((".zip", ".jar"))]
    if all(PathFinder.find_spec(name, folders) for name in ("pyspark", "py4j")):
        sys.path[:] = folders
    from pyspark import daemon

    serve = daemon.worker

    def serve_quietly(*arguments: Any) -> Any:
        try:
            return serve(*arguments)
        except BrokenPipeError:  # Spark hangs up on a worker that has idled for a minute.
            return 1

    daemon.worker = serve_quietly  # type: ignore[assignment]
    daemon.manager()


if __name__ == "__main__":
    main()
