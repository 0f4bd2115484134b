"""The command line: parse, run, and turn failures into exit statuses."""

import atexit
import gc
import io
import logging
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lda_spark.cli.arguments import parse
from lda_spark.credentials import without_credentials
from lda_spark.errors import GateError, UserError, find_user_error
from lda_spark.settings.source import SourceSettings

# Each is a module of this package with a docstring, `SETTINGS`, `REQUIRED` and `run`.
COMMANDS = (
    "train",
    "topics",
    "infer",
    "evaluate",
    "select",
    "generate",
    "update",
    "publish",
    "name",
    "edit",
    "documents",
    "effects",
    "explain",
    "report",
    "export",
)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # The process is ours, and collecting among the libraries' objects would only delay it.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale that lacks a word mustn't fail a run.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("lda_spark")
    handler, level = logging.StreamHandler(), log.level
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    handler.addFilter(lambda record: not hasattr(record, "in_summary"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    values: dict[str, Any] = {}
    try:
        command, values = parse(COMMANDS, sys.argv[1:] if arguments is None else arguments)
        with _ending_tidily():
            command.run(values)
    except GateError as error:
        return _fail(error, 3)
    except UserError as error:
        return _fail(error, 2)
    except _Terminated:
        return _fail("Terminated.", 143)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 130)
    except OSError as error:
        return _fail(error, 1)
    except Exception as error:
        if mistake := find_user_error(error):
            return _fail(mistake, 2)
        options = SourceSettings.pick(values).options if "read_option" in values else {}
        return _fail(without_credentials(traceback.format_exc(), options.items()), 1)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


class _Terminated(KeyboardInterrupt):
    pass


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """A scheduler's SIGTERM unwinds as Ctrl-C does, so that scratch and staged files go."""

    def terminate(*_: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _fail(message: object, status: int) -> int:
    print(without_credentials(f"lda-spark: {message}"), file=sys.stderr)
    return status
