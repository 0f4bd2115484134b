"""Reading a finished output: its manifest, and only the files that the manifest lists."""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.store.digests import digest
from lda_spark.store.locations import Location
from lda_spark.store.tables import has_sound_pages, parquet_table
from lda_spark.store.whole_files import read_json

FORMAT_VERSION = 2
PRODUCER = "lda-spark"
MODEL = "model"

PART_FILE = re.compile(r"(\w+/)?part-lda[0-9a-f]{12}-\d{5,}\.\w+")
"""The path of every file that a manifest lists. The hexadecimal part names the run."""

COMMIT_ENTRIES = {
    "producer": str,
    "kind": str,
    "format_version": int,
    "release": str,
    "run": str,
    "files": dict,
    "crc32": dict,
    "checksum": str,
}
"""What a manifest says of its folder, beside what it says of the result."""

_REQUIRED = COMMIT_ENTRIES | {"settings": dict, "fingerprint": str}


class DamagedError(UserError):
    def __init__(self, location: Location, reason: str) -> None:
        super().__init__(
            f"{location} is damaged: {reason}. Restore it, or make it again with --overwrite."
        )


def manifest_name(kind: str) -> str:
    """Parquet readers skip a name with an underscore, so such a folder can itself be a table."""
    return "manifest.json" if kind == MODEL else "_manifest.json"


def sealed(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """The manifest as JSON holds it, with the checksum of its other entries."""
    entries = json.loads(json.dumps({k: v for k, v in manifest.items() if k != "checksum"}))
    return {**entries, "checksum": digest(json.dumps(entries, sort_keys=True))}


@dataclass(frozen=True)
class Finished:
    location: Location
    manifest: dict[str, Any]

    def table_names(self) -> list[str]:
        return sorted({path.rpartition("/")[0] for path in self.manifest["files"]})

    def table_files(self, name: str) -> list[Location]:
        return [self.location / path for path in self._paths(name)]

    def table(self, name: str) -> pa.Table:
        if not self._paths(name):
            raise self.damaged(f"it has no table {name}")
        contents = list(map(self._read, self._paths(name)))
        try:
            return pa.concat_tables(map(parquet_table, contents))
        except (OSError, pa.ArrowException) as error:
            raise self.damaged(f"its table {name} can't be read ({error})") from None

    def check_files(self) -> None:
        present = self.location.files()
        for path, size in self.manifest["files"].items():
            if present.get(path) != size:
                raise self.damaged(f"{path} is {'changed' if path in present else 'missing'}")

    def check_contents(self) -> None:
        """Also read every file, against its checksum or else those of its pages."""
        self.check_files()
        for path in self.manifest["files"]:
            data = self._read(path)
            if path not in self.manifest["crc32"] and not has_sound_pages(data):
                raise self.damaged(f"{path} is changed")

    def damaged(self, reason: str) -> UserError:
        now = find_finished(self.location, self.manifest["kind"])
        if now and now.manifest["run"] != self.manifest["run"]:
            return UserError(f"{self.location} was overwritten while it was being read. Try again.")
        return DamagedError(self.location, reason)

    def _paths(self, table: str) -> list[str]:
        return [path for path in self.manifest["files"] if path.rpartition("/")[0] == table]

    def _read(self, path: str) -> bytes:
        try:
            data = (self.location / path).read()
        except FileNotFoundError:
            raise self.damaged(f"{path} is missing") from None
        if self.manifest["crc32"].get(path) not in (None, zlib.crc32(data)):
            raise self.damaged(f"{path} is changed")
        return data


def find_finished(location: Location, kind: str) -> Finished | None:
    """The output of this kind that was committed here, if there is one."""
    if not location.is_folder():
        return None
    name = manifest_name(kind)
    try:
        manifest = read_json(location / name)
    except ValueError:
        raise DamagedError(location, f"{name} isn't JSON") from None
    if not isinstance(manifest, dict) or manifest.get("producer") != PRODUCER:
        return None
    version = manifest.get("format_version")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise UserError(
            f"{location} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade lda-spark."
        )
    if fault := _fault_of(manifest):
        raise DamagedError(location, f"{name} {fault}")
    return Finished(location, manifest) if manifest["kind"] == kind else None


def open_model(location: Location, flag: str = "--model") -> Finished:
    finished = find_finished(location, MODEL)
    if finished is None:
        problem = (
            "has no manifest.json of a finished model" if location.exists() else "doesn't exist"
        )
        raise UserError(f"{flag}: {location} {problem}.")
    finished.check_files()
    return finished


def _fault_of(manifest: dict[str, Any]) -> str | None:
    for name, kind in _REQUIRED.items():
        if not isinstance(manifest.get(name), kind):
            return f"lacks a valid entry {name!r}"
    for path in (*manifest["files"], *manifest["crc32"]):
        if not PART_FILE.fullmatch(path):
            return f"lists {path!r}, which can't be one of its files"
    if sealed(manifest)["checksum"] != manifest["checksum"]:
        return "was changed after it was written"
    return None
