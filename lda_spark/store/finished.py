"""Reading a finished output: its manifest, and only the files that the manifest lists."""

import json
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.store.locations import Location
from lda_spark.store.tables import parquet_table

FORMAT_VERSION = 1
PRODUCER = "lda-spark"
MODEL = "model"


def manifest_name(kind: str) -> str:
    """Parquet readers skip a name with an underscore, so such a folder can itself be a table."""
    return "manifest.json" if kind == MODEL else "_manifest.json"


@dataclass(frozen=True)
class Finished:
    location: Location
    manifest: dict[str, Any]

    def table_names(self) -> list[str]:
        return sorted({path.rpartition("/")[0] for path in self.manifest["files"]})

    def table_files(self, name: str) -> list[Location]:
        paths = (path for path in self.manifest["files"] if path.rpartition("/")[0] == name)
        return [self.location / path for path in paths]

    def table(self, name: str) -> pa.Table:
        try:
            return pa.concat_tables(parquet_table(file.read()) for file in self.table_files(name))
        except (OSError, pa.ArrowException) as error:
            raise self.damaged(f"its table {name} can't be read ({error})") from None

    def check_files(self) -> None:
        present = self.location.files()
        for path, size in self.manifest["files"].items():
            if present.get(path) != size:
                raise self.damaged(f"{path} is {'changed' if path in present else 'missing'}")

    def damaged(self, reason: str) -> UserError:
        return UserError(f"{self.location} is damaged: {reason}. Restore it, or make it again.")


def find_finished(location: Location, kind: str) -> Finished | None:
    """The output of this kind that was committed here, if there is one."""
    file = location / manifest_name(kind)
    if not location.is_folder() or not file.exists():
        return None
    try:
        manifest = json.loads(file.read())
    except ValueError:
        raise UserError(f"{file} is damaged, or isn't from lda-spark.") from None
    if not isinstance(manifest, dict) or manifest.get("producer") != PRODUCER:
        return None
    if manifest["format_version"] > FORMAT_VERSION:
        raise UserError(
            f"{location} has format version {manifest['format_version']}, and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade lda-spark."
        )
    return Finished(location, manifest) if manifest["kind"] == kind else None


def open_model(location: Location) -> Finished:
    finished = find_finished(location, MODEL)
    if finished is None:
        problem = (
            "has no manifest.json of a finished model" if location.exists() else "doesn't exist"
        )
        raise UserError(f"--model: {location} {problem}.")
    finished.check_files()
    return finished
