"""An output that is one file. Nobody finds it half written."""

import os
import stat
import uuid
from contextlib import suppress

from lda_spark.errors import UserError
from lda_spark.store.finished import MODEL, PART_FILE, find_finished
from lda_spark.store.locations import LocalLocation, Location


class SingleFile:
    def __init__(self, location: Location, overwrite: bool) -> None:
        """Refuses at once what it can already tell will be refused."""
        is_device = False
        if isinstance(location, LocalLocation):
            is_device = location.exists() and not stat.S_ISREG(location.path.stat().st_mode)
            # A link is written through, not replaced.
            location = location if is_device else LocalLocation(os.path.realpath(location.path))
        if is_device or location.is_folder():
            raise UserError(f"--output: {location} is a folder or a device. Name a file.")
        is_entry = location.name.endswith(".json") and find_finished(location.parent, MODEL)
        if is_entry or PART_FILE.fullmatch(location.name):
            raise UserError(f"--output: {location} is part of a model. Name another file.")
        self.location, self._overwrite = location, overwrite

    def write(self, data: bytes) -> None:
        try:
            self._write(data)
        except (PermissionError, NotADirectoryError, FileExistsError) as error:
            raise UserError(
                f"--output: {self.location} can't be written: {error.strerror or error}."
            ) from None

    def _write(self, data: bytes) -> None:
        file = self.location
        if file.exists() and not self._overwrite:
            if file.read() == data:
                return
            raise UserError(f"--output: {file} exists. Name another file, or add --overwrite.")
        draft = file.parent / f"_draft-{uuid.uuid4().hex[:12]}"
        try:
            draft.write(data)
            if self._overwrite and not file.replaces_in_one_step:
                file.delete()
            draft.move_to(file)
        finally:
            with suppress(OSError):
                draft.delete()
