"""Spark's failures to read, as messages that name the file and hold no credential."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.errors import UserError, find_user_error

_UNREADABLE_FILE = re.compile(
    r"(?:while reading file|[Cc]ould not read footer for file:?|Malformed ORC file) "
    r"(?:\w*FileStatus\{path=)?(\S+?)[.;]?\s"
)
_CAUSE = re.compile(r"^(?:Caused by)?: [\w.$]+(?:Exception|Error): (.+)$", re.MULTILINE)


def shown(path: str) -> str:
    """A Hadoop path as its owner knows it."""
    return without_credentials(path.replace(":///", ":/", 1)).removeprefix("file:")


def reason(error: BaseException, options: Iterable[tuple[str, str]] = ()) -> str:
    """The deepest cause of a Spark error, in one line."""
    text = str(error)
    causes = _CAUSE.findall(text)
    line = causes[-1] if causes else text.strip().partition("\n")[0]
    line = re.sub(r"^\[[A-Z_.]+\] | SQLSTATE: .*", "", without_credentials(line, options))
    return line[:400].rstrip(".; ")


@contextmanager
def explain_read_errors() -> Iterator[None]:
    """Turn a job's failure into a `UserError` when the input is to blame."""
    try:
        yield
    except SPARK_ERRORS as error:
        if mistake := find_user_error(error):
            raise mistake from None
        text = str(error)
        if "OutOfMemoryError" in text:
            raise
        if found := _UNREADABLE_FILE.search(text):
            raise UserError(
                f"{shown(unquote(found[1]))} can't be read: {reason(error)}. "
                "Check the file and --format."
            ) from None
        if re.search(r"\[(CAST_INVALID_INPUT|DIVIDE_BY_ZERO|CANNOT_PARSE_TIMESTAMP)\]", text):
            raise UserError(f"--where fails on some row: {reason(error)}.") from None
        raise
