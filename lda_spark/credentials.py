"""Keeping secrets out of what is shown. A path that is opened or stored is never redacted."""

import re
from collections.abc import Iterable

# A password may hold "@" or "/", but in "host:8020/a@b" the colon starts a port.
_LOGIN = re.compile(
    r"(?<=://)[^/\s:@\[]*:(?!\d+[/;?])[^\s@]*@(?:[^\s/@]*@)*"
    r"|(?<=:thin:)\S+@"
    r"|(?<![\w:/@.-])(?:jdbc:\w+:)?[\w.-]+:(?![/\d])[^\s/:]*@(?=[\w.-]+)"
)
_SECRET_NAME = r"pass|pwd|secret|token|key|sig|credential|auth(?!ors?\b)"
_PARAMETER = re.compile(
    rf"(?i)((?:[?&;][\w.-]*(?:{_SECRET_NAME})[\w.-]*|\b(?:password|passwd|pwd|secret))=)"
    r"(?:\{[^}]*\}|[^&;\s]+)"
)


def has_login(uri: str) -> bool:
    return bool(_LOGIN.match(uri, uri.find("://") + 3)) and "://" in uri


def without_credentials(text: str, options: Iterable[tuple[str, str]] = ()) -> str:
    """The text less the logins and secret parameters of its URLs, and any secret option's value."""
    for key, value in options:
        if value and re.search(_SECRET_NAME, key, re.IGNORECASE):
            text = text.replace(value, "***")
    return _PARAMETER.sub(r"\1***", _LOGIN.sub("", text))
