"""Small JSON files that are replaced in one step, as far as `read_json` can tell.

Where a store can't rename one file over another, the old file steps aside first, and a reader who
finds nothing whole in its place looks there.
"""

import json
import uuid
from contextlib import suppress
from typing import Any

from lda_spark.store.locations import Location


def json_bytes(value: object) -> bytes:
    return json.dumps(value, indent=1, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def read_json(file: Location) -> Any:
    """None if the file is missing, and a `ValueError` if it isn't JSON."""
    garbled = None
    # The last look is for a swap that ended between the first two.
    for candidate in (file, aside(file), file):
        try:
            return json.loads(candidate.read())
        except FileNotFoundError:
            continue
        except ValueError as error:
            garbled = error if candidate is file else garbled
    if garbled:
        raise garbled
    return None


def write_json(file: Location, value: object) -> None:
    draft = file.parent / f"_{file.name}.{uuid.uuid4().hex[:12]}"
    try:
        draft.write(json_bytes(value))
        swap_in(draft, file)
    finally:
        with suppress(OSError):
            draft.delete()


def swap_in(draft: Location, file: Location) -> None:
    """Move the draft in place of any such file. It fails if the draft has been deleted."""
    settle(file)
    try:
        if not file.replaces_in_one_step and file.exists() and draft.exists():
            file.move_to(aside(file))
        draft.move_to(file)
    finally:
        with suppress(OSError):
            settle(file)


def settle(file: Location) -> None:
    """Finish or undo a swap that was cut short."""
    if not aside(file).exists():
        return
    try:
        json.loads(file.read())
    except FileNotFoundError:
        aside(file).move_to(file)
    except ValueError:
        file.delete()
        aside(file).move_to(file)
    else:
        aside(file).delete()


def aside(file: Location) -> Location:
    # Parquet readers skip a name with an underscore.
    return file.parent / f"_{file.name}.previous"
