"""Finding the column that a user means."""

import unicodedata
from collections.abc import Sequence

from lda_spark.errors import UserError, some_of
from lda_spark.settings.source import ColumnSettings


class NoSuchColumnError(UserError):
    """The input lacks the column that `flag` names."""

    def __init__(self, message: str, flag: str = "--text-column") -> None:
        super().__init__(message)
        self.flag = flag


def loose(name: str) -> str:
    """A column's name less its case, spaces and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or name


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """The names that are `wanted`, or failing that, those that differ only in their style."""
    exact = [name for name in names if name == wanted]
    return exact or [name for name in names if loose(name) == loose(wanted)]


def holding(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns that are wanted, or that have a wanted field such as `review.body`."""
    found = (matching(name, names) or matching(name.partition(".")[0], names) for name in wanted)
    return list(dict.fromkeys(name for same in found for name in same))


def content_columns(columns: ColumnSettings, names: Sequence[str]) -> list[str]:
    """Those of the names that hold the text or the tokens."""
    if columns.tokens_column:
        return holding([columns.tokens_column], names)
    is_default = columns.text_column == ColumnSettings().text_column
    return holding(columns.text_column, names) or matching("tokens", names) * is_default


def essential_columns(columns: ColumnSettings, names: Sequence[str]) -> list[str]:
    """Those of the names that every file must have."""
    ids = holding([columns.id_column or "id"], names)
    return list(dict.fromkeys([*content_columns(columns, names), *ids]))


def lacks_ids(columns: ColumnSettings, names: Sequence[str]) -> bool:
    """Whether ids must be made up, since no flag names a column and none is called `id`."""
    return columns.id_column is None and not matching("id", names)


def quoted(name: str) -> str:
    """The name as Spark needs it when it holds dots or spaces."""
    return "`" + name.replace("`", "``") + "`"


def listed(names: Sequence[str], most: int = 40) -> str:
    return some_of([repr(name if len(name) <= 40 else name[:40] + "…") for name in names], most)
