"""What a command may do to its process, and a library call may not."""

import atexit
import gc
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

lazy import pyarrow as pa

_START_UP_SECONDS = 3


class Terminated(KeyboardInterrupt):
    pass


def spare_collections() -> None:
    """Collecting among the libraries' objects would only delay the start and the exit.

    A long run needs it back, since the JVM keeps whatever an uncollected Python object refers to.
    """
    back_to_usual = threading.Timer(_START_UP_SECONDS, gc.set_threshold, gc.get_threshold())
    back_to_usual.daemon = True
    gc.set_threshold(100_000)
    back_to_usual.start()
    atexit.register(gc.freeze)


def spare_pandas() -> None:
    """Arrow imports pandas at its first conversion, to ask if the value is a pandas object.

    A command has none. Arrow remembers a failed import, and tries again only if it needs pandas.
    """
    convert, search_path = pa.array, sys.path
    sys.path = []
    try:
        convert([])
    finally:
        sys.path = search_path


@contextmanager
def ending_tidily() -> Iterator[None]:
    """A scheduler's SIGTERM unwinds as Ctrl-C does, so that scratch and staged files go.

    Either can break the line to the JVM. What fails after that is no news to the user.
    """
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():
            cleanup.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, _stop))
        for py4j_log in map(logging.getLogger, ("", "py4j.clientserver", "py4j.java_gateway")):
            py4j_log.addFilter(_is_undisturbed)
            cleanup.callback(py4j_log.removeFilter, _is_undisturbed)
        try:
            yield
        except Exception as error:
            if interruption := _interruption_behind(error):
                raise interruption from None
            raise


def _stop(*_: object) -> None:
    raise Terminated


def _is_undisturbed(_: logging.LogRecord) -> bool:
    return _interruption_behind(sys.exception()) is None


def _interruption_behind(error: BaseException | None) -> KeyboardInterrupt | None:
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error
