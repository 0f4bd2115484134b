"""What all groups of settings share. A field `min_df` is the flag `--min-df`."""

import difflib
import os
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from lda_spark.errors import UserError

# Not a `type` alias with a parameter, which would hide the tuple that flags are made from.
Item = TypeVar("Item")


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _split_commas(value: object) -> object:
    items: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        items += [part.strip() for part in item.split(",")] if isinstance(item, str) else [item]
    return items


def _as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


Many = Annotated[tuple[Item, ...], BeforeValidator(_as_list)]
"""One value or several: `--input a b`, or the flag repeated."""

CommaList = Annotated[tuple[Item, ...], BeforeValidator(_split_commas)]
"""Like `Many`, and `--topics 10,20` works too."""


Path = Annotated[str, BeforeValidator(_as_text), StringConstraints(min_length=1)]
"""A local path or a URI."""


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


class Settings(BaseModel):
    """A frozen group of settings. A bad value raises a `UserError` that names its flag."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise UserError(_describe(error)) from None

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """This group's share of a flat mapping that holds several groups."""
        return cls(**{name: value for name, value in values.items() if name in cls.model_fields})

    def replace(self, **changes: Any) -> Self:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        return type(self)(**given | changes)


def refuse_unknown(values: Mapping[str, Any], *groups: type[Settings]) -> None:
    known = [name for group in groups for name in group.model_fields]
    if unknown := sorted(set(values).difference(known)):
        close = difflib.get_close_matches(unknown[0], known, 1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise UserError(f"There is no setting named {', '.join(unknown)}.{hint}")


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return message
    name = flag(str(first["loc"][0]))
    if first["type"] == "missing":
        return f"{name} is required."
    # The value isn't repeated: it may hold a credential.
    return f"{name}: {message[0].lower()}{message[1:]}."
