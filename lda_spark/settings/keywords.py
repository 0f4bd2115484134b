"""Settings as the keyword arguments of the public functions."""

import inspect
import textwrap
from collections.abc import Callable
from functools import wraps

from pydantic.fields import FieldInfo

from lda_spark.errors import user_errors
from lda_spark.settings.base import Settings, refuse_unknown


def takes[**Parameters, Result](
    *groups: type[Settings],
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Declare what a function's `**settings` may hold.

    `help` and a notebook's completion then list them, and any other keyword is refused. A mistake
    that a Spark task finds reaches the caller as a `UserError`.
    """
    fields = {name: field for group in groups for name, field in group.model_fields.items()}

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        signature = inspect.signature(function)
        own = {n: p for n, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}

        @wraps(function)
        def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
            refuse_unknown({n: value for n, value in keywords.items() if n not in own}, *groups)
            with user_errors():
                return function(*arguments, **keywords)

        added = {name: field for name, field in fields.items() if name not in own}
        parameters = [*own.values(), *(_parameter(*item) for item in added.items())]
        checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        entries = (_entry(*item) for item in added.items())
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Settings:", *entries])
        return checked

    return decorate


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    default = inspect.Parameter.empty if field.is_required() else field.default
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=field.annotation
    )


def _entry(name: str, field: FieldInfo) -> str:
    text = " ".join(f"{name}: {field.description}".split())
    return textwrap.fill(text, 88, initial_indent=" " * 4, subsequent_indent=" " * 8)
