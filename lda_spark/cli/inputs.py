"""From the command line's values to a function's arguments."""

from collections.abc import Mapping
from typing import Any

from lda_spark.settings.groups import Groups

type Values = Mapping[str, Any]


def share(values: Values, groups: Groups) -> dict[str, Any]:
    """The values that belong to these groups."""
    return {
        name: value for name, value in values.items() if any(name in g.model_fields for g in groups)
    }
