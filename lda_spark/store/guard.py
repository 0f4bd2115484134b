"""The one check that no output of any command replaces what the command reads."""

import os
from collections.abc import Iterable

from lda_spark.errors import UserError
from lda_spark.store.locations import Location, local_path


def require_apart(output: Location, reads: Iterable[str], flag: str = "--output") -> None:
    """`reads` are paths or URIs of files and folders."""
    target = _resolved(output.uri)
    for place in map(_resolved, reads):
        if place.startswith(target):
            relation, kind = ("is", "file") if place == target else ("holds", "folder")
            raise UserError(
                f"{flag}: {output} {relation} this command's input, so even --overwrite won't "
                f"replace it. Name another {kind}."
            )


def _resolved(uri: str) -> str:
    local = local_path(uri)
    return (uri if local is None else os.path.realpath(local)).rstrip("/") + "/"
