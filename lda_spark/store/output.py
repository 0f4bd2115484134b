"""Writing an output folder, so that a reader of its manifest finds the old one or the new, whole.

A run builds its files in a staging folder, moves them in under names of its own, and commits by
moving its manifest in. Only then are the files of other runs deleted. Nothing is locked.
"""

import json
import re
import uuid
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.store.finished import (
    FORMAT_VERSION,
    PRODUCER,
    Finished,
    find_finished,
    manifest_name,
)
from lda_spark.store.locations import Location
from lda_spark.store.tables import parquet_bytes

_WORK = "_lda_spark"
_OUR_FILE = re.compile(r"(\w+/)?part-lda[0-9a-f]{12}-\d{5,}\.\w+")


class Output:
    """`kind` tells the commands' outputs apart. `request` is the settings that shape it."""

    def __init__(
        self, location: Location, kind: str, request: Mapping[str, Any], overwrite: bool
    ) -> None:
        """Refuses at once what it can already tell will be refused."""
        self.location, self._kind, self._overwrite = location, kind, overwrite
        self._request = json.loads(json.dumps(request))
        self._run = uuid.uuid4().hex[:12]
        self._stagings = location / _WORK / "staging"
        self._staging = self._stagings / self._run
        self._is_new = not location.exists()
        self.existing = find_finished(location, kind)
        if self.existing is None:
            self._require_unused()
        elif not overwrite and (changed := self._changed_settings(self.existing)):
            raise self._refusal(f"other settings ({', '.join(changed)})")
        if self.existing is None or overwrite:
            # Shows now, not after hours of work, that the folder can be written to.
            (self._staging / "started").write(b"")

    def already_done(self, fingerprint: str) -> Finished | None:
        """The finished output of the same input and settings. Any other needs `overwrite`."""
        if self.existing is None or self._overwrite:
            return None
        if self.existing.manifest["fingerprint"] != fingerprint:
            raise self._refusal("other input")
        self.existing.check_files()
        self._tidy()
        return self.existing

    def snapshot_folder(self, key: str) -> Location:
        return self.location / _WORK / "snapshots" / key

    def staged(self, table: str) -> Location:
        """Where to write the table's `part-` files. The table "" is the output folder itself."""
        return self._staging / (table or "_top")

    def write_table(self, name: str, table: pa.Table) -> None:
        (self.staged(name) / "part-0.parquet").write(parquet_bytes(table))

    def commit(self, fingerprint: str, facts: Mapping[str, Any]) -> Finished:
        if (
            not self._overwrite
            and self.existing is None
            and find_finished(self.location, self._kind)
        ):
            self.abandon()
            raise self._refusal("another run's result, written while this one ran")
        moves, sizes = {}, {}
        for path, size in sorted(self._staging.files().items()):
            table, _, name = path.partition("/")
            if name.startswith("part-"):
                name = f"part-lda{self._run}-{len(moves):05d}.{name.rpartition('.')[2]}"
                moves[path] = name if table == "_top" else f"{table}/{name}"
                sizes[moves[path]] = size
        manifest = {"producer": PRODUCER, "kind": self._kind, "format_version": FORMAT_VERSION}
        manifest |= {**facts, "settings": self._request, "fingerprint": fingerprint, "files": sizes}
        # Before any file moves: `_tidy` stops a rival by deleting its staged manifest.
        staged_manifest = self._staging / "manifest"
        staged_manifest.write(json.dumps(manifest, indent=1, ensure_ascii=False).encode())
        for source, target in moves.items():
            (self._staging / source).move_to(self.location / target)
        staged_manifest.move_to(self.location / manifest_name(self._kind))
        self._tidy()
        return Finished(self.location, manifest)

    def abandon(self) -> None:
        """Remove what was staged. Snapshots stay, for the next attempt."""
        self._staging.delete()
        work = self.location / _WORK
        if self._is_new and work.exists() and not self.location.files():
            self.location.delete()
        elif work.exists() and not work.files():
            work.delete()

    def _tidy(self) -> None:
        """Delete our files that the manifest doesn't list, and nothing of anyone else's."""
        present = list(filter(_OUR_FILE.fullmatch, self.location.files()))
        (self.location / _WORK).delete()
        current = find_finished(self.location, self._kind)
        for path in present:
            if current and path not in current.manifest["files"]:
                (self.location / path).delete()

    def _require_unused(self) -> None:
        if self.location.exists() and not self.location.is_folder():
            raise UserError(f"--output: {self.location} is a file. Name a folder.")
        names = self.location.children()
        if not all(name == _WORK or (_WORK in names and "manifest" not in name) for name in names):
            raise UserError(
                f"--output: {self.location} holds files that aren't this command's output, and "
                "even --overwrite won't touch them. Name a new or empty folder."
            )

    def _changed_settings(self, existing: Finished) -> list[str]:
        before = existing.manifest["settings"]
        return [name for name, value in self._request.items() if before.get(name, value) != value]

    def _refusal(self, what: str) -> UserError:
        return UserError(
            f"--output: {self.location} already holds the result of {what}. "
            "Name another folder, or add --overwrite."
        )
