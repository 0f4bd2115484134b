"""The failures that the command line reports in one plain message."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_MARKED = re.compile(r"<lda-spark>(.*?)</lda-spark>", re.DOTALL)


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause. Exit status 2."""


class GateError(Exception):
    """A quality gate failed. Exit status 3. `metrics` is what it measured."""

    def __init__(self, message: str, metrics: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.metrics = metrics or {}


class TaskError(Exception):
    """A user's mistake found in a Spark task.

    Only an exception's text reaches the driver, so the message is marked for `find_user_error`.
    """

    def __init__(self, message: str) -> None:
        super().__init__(f"<lda-spark>{message}</lda-spark>")


def some_of(items: Sequence[object], most: int) -> str:
    """For a message: the first few, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def find_user_error(error: BaseException) -> UserError | None:
    """The user's mistake behind `error`, if a task reported one."""
    found = _MARKED.search(str(error))
    return UserError(found[1]) if found else None


@contextmanager
def user_errors() -> Iterator[None]:
    """Raise a mistake that a task reports as the `UserError` that it is."""
    try:
        yield
    except Exception as error:
        if mistake := find_user_error(error):
            raise mistake from None
        raise


@contextmanager
def importing_spark(why: str) -> Iterator[None]:
    """Say what to install if pyspark, or the part of it that is needed, is missing."""
    try:
        yield
    except ImportError as error:
        if (error.name or "pyspark").partition(".")[0] not in ("pyspark", "py4j", "grpc"):
            raise
        raise UserError(
            f"This needs Spark, since {why}. Install lda-spark with its `spark` extra, or run it "
            f"with spark-submit ({error})."
        ) from None


class NeedsSparkError(UserError):
    """The embedded engine can't do this. The message is the reason, as a clause."""
