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

    # The daemon prints a traceback whenever Spark hangs up on a worker: one that has idled for a
    # minute, or whose task has failed. A task's own failure reaches the driver by the socket.
    serve = daemon.worker

    def serve_quietly(*arguments: Any) -> Any:
        try:
            return serve(*arguments)
        except ConnectionError:
            return 1

    def print_unless_hung_up(*values: object, **options: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            print(*values, **options)

    def report_unless_hung_up(unraisable: Any) -> None:
        if not isinstance(unraisable.exc_value, ConnectionError):
            sys.__unraisablehook__(unraisable)

    sys.unraisablehook = report_unless_hung_up
    vars(daemon).update(worker=serve_quietly, print=print_unless_hung_up)
    daemon.manager()


if __name__ == "__main__":
    main()
