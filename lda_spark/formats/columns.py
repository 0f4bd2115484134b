"""Finding the column that a user means."""

import unicodedata
from collections.abc import Sequence


def loose(name: str) -> str:
    """A column's name less its case, spaces and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or name


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """The names that are `wanted`, or failing that, those that differ only in their style."""
    exact = [name for name in names if name == wanted]
    return exact or [name for name in names if loose(name) == loose(wanted)]


def quoted(name: str) -> str:
    """The name as Spark needs it when it holds dots or spaces."""
    return "`" + name.replace("`", "``") + "`"


def listed(names: Sequence[str], most: int = 40) -> str:
    shown = ", ".join(repr(name if len(name) <= 40 else name[:40] + "…") for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
