"""From paths and globs to the files that hold rows, with an account of all the others."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from lda_spark.credentials import without_credentials
from lda_spark.errors import UserError, some_of
from lda_spark.formats import lake_tables
from lda_spark.formats.globs import glob_pattern, is_glob, split_glob
from lda_spark.formats.names import format_of
from lda_spark.formats.partitions import partition_values
from lda_spark.formats.text_files import naming_faults
from lda_spark.store.finished import PRODUCER
from lda_spark.store.locations import Entry, Location

OPTIONS = ("pathglobfilter", "recursivefilelookup", "basepath", "modifiedbefore", "modifiedafter")

HIDDEN = "whose names start with _ or a dot"
NO_BYTES = "of no bytes"
_DANGLING = "that are links to nothing"
_REPEATED = "that are links to what was read already"
_UNCOMMITTED = "that a streaming query hasn't committed"
_OUTPUTS = "that are results of lda-spark"

_BOOKKEEPING = re.compile(
    r"_SUCCESS|_(common_|spark_)?metadata|_(started|committed)_.*|_manifest\.json|"
    r"\..*\.crc|\.DS_Store|Thumbs\.db"
)
_LOGIN = re.compile(r"(?<=://)[^/:@]*:[^/]*@")
FOLDERS_AT_ONCE = 16


@dataclass(frozen=True, slots=True)
class InputFile:
    location: Location
    size: int
    folder: str
    """Its folder's path below the input's, or at the top that folder's own name."""

    partitions: Mapping[str, str | None]
    modified: float = 0.0
    in_table: bool = False
    """A table's older files may lack its newer columns."""

    span: range | None = None
    """If tasks share the file, this one has the lines or row groups that start in these bytes."""

    @property
    def id(self) -> str:
        return _LOGIN.sub("", self.location.uri).removeprefix("file://")


@dataclass(frozen=True)
class TablePart:
    """A Delta table, and the path or glob below its root."""

    root: Location
    below: tuple[str, ...]


@dataclass
class Listing:
    files: list[InputFile] = field(default_factory=list)
    tables: list[TablePart] = field(default_factory=list)
    roots: list[Location] = field(default_factory=list)
    """The files and folders that the paths stand for."""

    folders: list[Location] = field(default_factory=list)
    """Those of the roots."""

    paths: list[str] = field(default_factory=list)
    """The user's, made whole and fit to show."""

    passed_over: dict[str, list[Location]] = field(default_factory=lambda: defaultdict(list))
    """By the reason, as a clause."""

    def pass_over(self, place: Location, reason: str) -> None:
        self.passed_over[reason].append(place)

    def notes(self) -> list[str]:
        return [
            f"Passed over, as files or folders {reason}: {_some(places)}."
            for reason, places in self.passed_over.items()
        ]

    def refuse_if_mostly_unread(self) -> None:
        with naming_faults("--input"):
            hidden = self.passed_over.get(HIDDEN, [])
            counts = {HIDDEN: sum(map(_documents_in, hidden))}
        counts |= {why: len(self.passed_over.get(why, [])) for why in (NO_BYTES, _DANGLING)}
        if sum(counts.values()) > len(self.files):
            reason = max(counts, key=counts.__getitem__)
            way_on = "Rename them, or give them to" if reason == HIDDEN else "Mend them, or narrow"
            raise UserError(
                f"Most of the input would be passed over, as files or folders {reason}: "
                f"{_some(self.passed_over[reason])}. {way_on} --input."
            )


def find_files(
    paths: Sequence[str], options: Mapping[str, str], locate: Callable[[str], Location]
) -> Listing:
    """Each file once, in the order of their paths. `options` have lower-case keys."""
    finder = _Finder(options, locate)
    for path in paths:
        with naming_faults(f"--input: {without_credentials(path)}"):
            finder.add(path)
    return finder.finish()


def is_hidden(name: str) -> bool:
    """As everywhere in Spark. Excel keeps a file such as ~$a.xlsx beside an open workbook."""
    is_unfinished = name.startswith((".", "~$")) or name.endswith("._COPYING_")
    return is_unfinished or (name.startswith("_") and "=" not in name)


@dataclass(frozen=True)
class _Found:
    location: Location
    entry: Entry
    top: Location
    """The folder that the user named."""

    sink: Location | None


class _Finder:
    def __init__(self, options: Mapping[str, str], locate: Callable[[str], Location]) -> None:
        self._locate, self._listing = locate, Listing()
        self._passes = _file_filter(options)
        self._base = locate(options["basepath"]) if "basepath" in options else None
        self._tables: dict[str, tuple[Location, str] | None] = {}
        self._committed = cache(lambda uri: lake_tables.committed_names(locate(uri)))
        self._seen: set[str] = set()
        self._waiting: list[_Found] = []
        self._links: list[_Found] = []

    def add(self, path: str) -> None:
        start, alternatives = split_glob(path)
        top = self._locate(start)
        glob = path.removeprefix(start) if start != "." else path * is_glob(path)
        self._listing.paths.append(f"{str(top).rstrip('/')}/{glob}" if glob else str(top))
        if not sum(self._match(top, names, top) for names in alternatives):
            raise UserError(f"--input: there is nothing at {without_credentials(path)}.")

    def finish(self) -> Listing:
        with naming_faults("--input"):
            self._walk()
            # Last, so that a file that is reached in both ways has its real path.
            while self._links:
                self._follow(self._links.pop(0))
                self._walk()
        self._listing.files.sort(key=lambda file: file.location.uri)
        return self._listing

    def _match(self, place: Location, names: tuple[str, ...], top: Location) -> bool:
        """Queues what the names stand for below `place`, and tells whether there is any."""
        entry = place.entry()
        is_file = entry is not None and not entry.is_folder
        real = place.resolved()
        root, kind = self._table_around(real.parent if is_file else real) or (None, None)
        if root and kind == lake_tables.DELTA:
            self._listing.tables.append(TablePart(root, (*_between(root, real), *names)))
            return True
        if root and kind and kind != lake_tables.SINK:
            raise lake_tables.needs_connector(root, kind)
        if entry is None or (is_file and names):
            return False
        if not names:
            self._listing.roots.append(place)
            self._listing.folders += [] if is_file else [place]
            self._queue(_Found(place, entry, top.parent if is_file and top is place else top, root))
            return True
        name, rest = names[0], names[1:]
        inside = {entry.name: entry for entry in place.entries()} if is_glob(name) else {}
        # A name such as "export [1].csv" is a file before it is a glob.
        if not is_glob(name) or name in inside:
            return self._match(place / name, rest, top)
        found = False
        for child in sorted(filter(glob_pattern(name).fullmatch, inside)):
            if is_hidden(child) and not is_hidden(name):
                self._hide(place / child)
                found |= not rest
            elif rest or inside[child].is_folder or inside[child].is_link:
                found |= self._match(place / child, rest, top)
            else:
                self._listing.roots.append(place / child)
                self._queue(_Found(place / child, inside[child], top, root))
                found = True
        return found

    def _table_around(self, folder: Location) -> tuple[Location, str] | None:
        if folder.uri not in self._tables:
            if kind := lake_tables.probe_table_kind(folder):
                self._tables[folder.uri] = folder, kind
            else:
                is_top = folder.parent.uri == folder.uri
                self._tables[folder.uri] = None if is_top else self._table_around(folder.parent)
        return self._tables[folder.uri]

    def _queue(self, found: _Found) -> None:
        (self._links if found.entry.is_link else self._waiting).append(found)

    def _follow(self, link: _Found) -> None:
        real = link.location.resolved()
        if not real.exists():
            self._listing.pass_over(link.location, _DANGLING)
        elif real.uri in self._seen:
            self._listing.pass_over(link.location, _REPEATED)
        else:
            table = self._table_around(real if link.entry.is_folder else real.parent)
            sink = self._sink_or_refusal(*table) if table else None
            self._waiting.append(_Found(link.location, link.entry, link.top, sink))

    def _walk(self) -> None:
        """A level at a time, since each folder of a remote store is a request."""
        while level := self._waiting:
            self._waiting = []
            folders = []
            for found in filter(self._is_new, level):
                if found.entry.is_folder:
                    folders.append(found)
                else:
                    self._take(found)
            with ThreadPoolExecutor(FOLDERS_AT_ONCE) as pool:
                contents = list(pool.map(lambda folder: folder.location.entries(), folders))
            for folder, entries in zip(folders, contents, strict=True):
                self._enter(folder, sorted(entries))

    def _is_new(self, found: _Found) -> bool:
        key = found.location.resolved().uri
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _enter(self, folder: _Found, entries: list[Entry]) -> None:
        place, sink = folder.location, folder.sink
        names = {entry.name for entry in entries}
        if kind := lake_tables.table_kind(place, names.__contains__):
            sink = self._sink_or_refusal(place, kind)
        if place.uri != folder.top.uri and _is_result(place, names):
            self._listing.pass_over(place, _OUTPUTS)
            return
        for entry in entries:
            if is_hidden(entry.name) or _BOOKKEEPING.fullmatch(entry.name):
                self._hide(place / entry.name)
            else:
                self._queue(_Found(place / entry.name, entry, folder.top, sink))

    def _sink_or_refusal(self, root: Location, kind: str) -> Location:
        if kind == lake_tables.SINK:
            return root
        if kind == lake_tables.DELTA:
            raise UserError(
                f"The input leads into {root}, a Delta table, whose files hold deleted rows too. "
                "Give --input the table's own path."
            )
        raise lake_tables.needs_connector(root, kind)

    def _hide(self, place: Location) -> None:
        if not _BOOKKEEPING.fullmatch(place.name):
            self._listing.pass_over(place, HIDDEN)

    def _take(self, file: _Found) -> None:
        if file.sink and file.entry.name not in self._committed(file.sink.uri):
            self._listing.pass_over(file.location, _UNCOMMITTED)
        elif not self._passes(file.entry):
            self._listing.pass_over(file.location, "that --read-option filters out")
        else:
            folders = _between(self._base or file.top, file.location)[:-1]
            name = "/".join(folders) or file.top.name
            size, modified = file.entry.size, file.entry.modified
            taken = InputFile(file.location, size, name, partition_values(folders), modified)
            self._listing.files.append(taken)


def _is_result(folder: Location, names: Set[str]) -> bool:
    """Whether a command has written or is writing the folder. `generate` writes documents."""
    for name in names & {"manifest.json", "_manifest.json"}:
        with suppress(ValueError, TypeError, KeyError):
            if (manifest := json.loads((folder / name).read()))["producer"] == PRODUCER:
                return bool(manifest["kind"] != "corpus")
    return "_lda_spark" in names


def _between(folder: Location, place: Location) -> list[str]:
    """The names that lead from the folder down to the place."""
    return list(filter(None, place.uri.removeprefix(folder.uri).split("/")))


def _file_filter(options: Mapping[str, str]) -> Callable[[Entry], bool]:
    pattern = glob_pattern(options.get("pathglobfilter", "*"))
    try:
        after, before = (
            datetime.fromisoformat(options[key]).timestamp() if key in options else float(default)
            for key, default in (("modifiedafter", "-inf"), ("modifiedbefore", "inf"))
        )
    except ValueError:
        raise UserError("--read-option: write a time as 2024-01-31T18:00:00.") from None
    return lambda entry: bool(pattern.fullmatch(entry.name)) and after < entry.modified < before


def _documents_in(hidden: Location) -> int:
    """What tools and unfinished jobs keep beside the documents doesn't count."""
    if not hidden.name.startswith("_") or hidden.name.startswith(("_temporary", "__")):
        return 0
    names = list(hidden.files()) if hidden.is_folder() else [hidden.name]
    return sum(format_of(name.rpartition("/")[2]) is not None for name in names)


def _some(places: Sequence[Location]) -> str:
    return some_of(places, 5)
