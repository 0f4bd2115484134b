"""The failures that the command line reports in one plain message."""

import re

_MARKED = re.compile(r"<lda-spark>(.*?)</lda-spark>", re.DOTALL)


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause. Exit status 2."""


class GateError(Exception):
    """A quality gate failed. Exit status 3."""


class TaskError(Exception):
    """A user's mistake found in a Spark task.

    Only an exception's text reaches the driver, so the message is marked for `find_user_error`.
    """

    def __init__(self, message: str) -> None:
        super().__init__(f"<lda-spark>{message}</lda-spark>")


def find_user_error(error: BaseException) -> UserError | None:
    """The user's mistake behind `error`, if a task reported one."""
    found = _MARKED.search(str(error))
    return UserError(found[1]) if found else None
