"""Where some rows came from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

from lda_spark.credentials import without_credentials
from lda_spark.errors import UserError
from lda_spark.formats.listing import FOLDERS_AT_ONCE, InputFile, Listing, is_hidden
from lda_spark.settings.source import SourceSettings
from lda_spark.store.locations import Location


@dataclass(frozen=True)
class Provenance:
    paths: Sequence[str] = ()
    """Whole paths, or names of tables, without secrets."""

    where: str | None = None
    versions: Mapping[str, int] = field(default_factory=dict)
    """The version of each Delta table that is read, by its path as shown."""

    notes: Sequence[str] = ()
    """Sentences for the run's summary."""

    inputs: Sequence[InputFile] = ()
    folders: Sequence[Location] = ()
    """Those in which any file would be read."""

    @classmethod
    def of(cls, source: SourceSettings, found: Listing | None = None) -> Self:
        options = source.options.items()
        where = source.where and without_credentials(source.where, options)
        if found is None:
            table = source.lowered_options.get("dbtable")
            paths = [f"{path} {table}" if table else path for path in source.input]
            return cls([without_credentials(path, options) for path in paths], where)
        is_filtered = "pathglobfilter" in source.lowered_options
        folders = [] if is_filtered else found.folders
        return cls(found.paths, where, {}, found.notes(), found.files, folders)

    @property
    def origin(self) -> str:
        """What a message calls it."""
        return ", ".join(self.paths) or "The input"

    @property
    def files(self) -> list[str]:
        """The paths or URIs of the files that are read, which no output may replace."""
        return [file.location.uri.removeprefix("file://") for file in self.inputs]

    def noting(self, notes: Iterable[str]) -> Self:
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))

    def to_json(self) -> dict[str, Any]:
        """For a manifest. There are no paths if the rows came from Python."""
        return {"paths": list(self.paths), "where": self.where, "versions": dict(self.versions)}

    def would_read(self, file: Location) -> bool:
        """Whether the same command, run again, would take a file there for documents."""
        uri = file.resolved().uri
        prefixes = (folder.resolved().uri.rstrip("/") + "/" for folder in self.folders)
        below = (uri.removeprefix(prefix) for prefix in prefixes if uri.startswith(prefix))
        return any(not any(map(is_hidden, path.split("/"))) for path in below)

    def require_unchanged(self) -> None:
        """A run reads its files several times, and a task that is lost reads them again."""
        by_folder = defaultdict(list)
        for file in self.inputs:
            if not file.in_table:  # A table never rewrites a file.
                by_folder[file.location.uri.rpartition("/")[0]].append(file)
        with ThreadPoolExecutor(FOLDERS_AT_ONCE) as pool:
            changed = next(chain.from_iterable(pool.map(_changed, by_folder.values())), None)
        if changed:
            raise UserError(
                f"{changed} was changed or deleted during the run, so nothing is kept. "
                "Run the command again, on files that stay as they are."
            )


def _changed(files: Sequence[InputFile]) -> list[Location]:
    first = files[0].location
    entries = first.parent.entries() if len(files) > 1 else filter(None, [first.entry()])
    # A store may give whole seconds for one file, and more in a folder's listing.
    grain = 1e-9 if first.uri.startswith("file:") else 1.0
    now = {entry.name: entry for entry in entries}
    return [
        file.location
        for file in files
        if (entry := now.get(file.location.name)) is None
        or entry.size != file.size
        or abs(entry.modified - file.modified) >= grain
    ]
