"""Keeping secrets out of messages and manifests."""

import re
from collections.abc import Iterable

_LOGIN = re.compile(r"(?<=://)[^/\s:@]*:[^\s@]*@|(?<=:thin:)[^\s@]+@")
_SECRET_NAME = r"pass|pwd|secret|token|key|sig|credential|auth"
_PARAMETER = re.compile(rf"(?i)([?&;][\w.-]*(?:{_SECRET_NAME})[\w.-]*=)[^&;\s]+")


def without_credentials(text: str, options: Iterable[tuple[str, str]] = ()) -> str:
    """The text less the logins and secret parameters of its URLs, and any secret option's value."""
    for key, value in options:
        if value and re.search(_SECRET_NAME, key, re.IGNORECASE):
            text = text.replace(value, "***")
    return _PARAMETER.sub(r"\1***", _LOGIN.sub("", text))
