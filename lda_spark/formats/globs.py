"""Globs as Hadoop has them: `*`, `?`, `[a-z]`, `{a,b}`, and a backslash to mean the sign itself."""

import re
from functools import lru_cache

_SIGN = re.compile(r"[*?\[{\\]")
_BRACES = re.compile(r"(?<!\\)\{([^{}]*)\}")
_PIECE = re.compile(r"\\(.)|\[([!^]?)([^\]]+)\]|(.)", re.DOTALL)


def is_glob(text: str) -> bool:
    return bool(_SIGN.search(text))


def split_glob(path: str) -> tuple[str, list[tuple[str, ...]]]:
    """The path up to its first glob, and the names below that in each of its alternatives."""
    first = _SIGN.search(path)
    if first is None:
        return path, [()]
    start = path.rfind("/", 0, first.start()) + 1
    alternatives = _expanded(path[start:], across_folders=True)
    return path[:start] or ".", [tuple(filter(None, rest.split("/"))) for rest in alternatives]


@lru_cache
def glob_pattern(glob: str) -> re.Pattern[str]:
    """For `fullmatch` on one name."""
    alternatives = (_PIECE.sub(_translated, plain) for plain in _expanded(glob))
    return re.compile("|".join(alternatives), re.DOTALL)


def _expanded(glob: str, across_folders: bool = False) -> list[str]:
    for braces in _BRACES.finditer(glob):
        if "/" in braces[1] or not across_folders:
            before, after = glob[: braces.start()], glob[braces.end() :]
            choices = (before + choice + after for choice in braces[1].split(","))
            return [plain for choice in choices for plain in _expanded(choice, across_folders)]
    return [glob]


def _translated(piece: re.Match[str]) -> str:
    escaped, negation, members, single = piece.groups()
    if members:
        ranges = re.findall(r"(.)(?:-(.))?", members)
        listed = (f"{re.escape(a)}-{re.escape(max(a, b))}" for a, b in ranges)
        return f"[{'^' * bool(negation)}{''.join(listed)}]"
    return {"*": ".*", "?": "."}.get(single) or re.escape(escaped or single)
