"""Writing an output folder, so that a reader of its manifest finds the old one or the new, whole.

A run builds its files in a staging folder, moves them in under names of its own, and commits by
moving its manifest in. Only then are the files of other runs deleted. Nothing is locked: a run
fences its rivals off, dead or alive, by deleting the staged files without which they can't commit.
"""

import json
import logging
import uuid
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.store.finished import (
    FORMAT_VERSION,
    PART_FILE,
    PRODUCER,
    DamagedError,
    Finished,
    find_finished,
    manifest_name,
    sealed,
)
from lda_spark.store.locations import Location
from lda_spark.store.tables import parquet_bytes
from lda_spark.store.whole_files import aside, json_bytes, read_json, settle, swap_in
from lda_spark.version import __version__

_WORK = "_lda_spark"
_TOP = "_top"
_MOST_BYTES_TO_SUM = 256_000_000
"""Of what tasks wrote. Beyond this, the checksums of Parquet's pages have to do."""

_STARTED, _DRAFT = "started", "manifest"

log = logging.getLogger(__name__)


class Output:
    """`kind` tells the commands' outputs apart. `request` is the settings that shape it."""

    def __init__(
        self, location: Location, kind: str, request: Mapping[str, Any], overwrite: bool
    ) -> None:
        """Refuses at once what it can already tell will be refused."""
        self.location, self._kind, self._overwrite = location, kind, overwrite
        self._request = json.loads(json.dumps(request))
        self._manifest_file = location / manifest_name(kind)
        self._run = uuid.uuid4().hex[:12]
        self._stagings = location / _WORK / "staging"
        self._staging = self._stagings / self._run
        self._checksums: dict[str, int] = {}
        self._moved_in: list[str] = []
        self.before_commit: Callable[[], None] = lambda: None
        """It may refuse."""
        self._is_new = not location.exists()

        self.existing = self._current()
        if self.existing is None:
            self._require_ours()
        elif not overwrite and (changed := self._changed_settings(self.existing)):
            raise self._refusal(f"other settings ({', '.join(changed)})")
        self.marker: Location | None = None
        """A file that is there for as long as this run may commit."""
        if self.existing is None or overwrite:
            # Also shows now, not after hours of work, that the folder can be written to.
            self.marker = self._staging / _STARTED
            self.marker.write(b"")

    def already_done(self, fingerprint: str) -> Finished | None:
        """The finished output of the same input and settings. Any other needs `overwrite`."""
        existing = self.existing
        if existing is None:
            return None
        manifest = existing.manifest
        if self._overwrite:
            made_of = (manifest["fingerprint"], manifest["settings"], manifest["release"])
            if made_of != (fingerprint, self._request, __version__) or not _is_intact(existing):
                return None
        elif manifest["fingerprint"] != fingerprint:
            raise self._refusal("other input")
        else:
            existing.check_contents()
        with suppress(OSError):
            was_cut_short = (self._stagings / manifest["run"]).exists()
            if was_cut_short or not set(self._part_files()) <= set(manifest["files"]):
                self._tidy()
        return existing

    def snapshot_folder(self, key: str) -> Location:
        return self.location / _WORK / "snapshots" / key

    def staged(self, table: str) -> Location:
        """Where to write the table's `part-` files. The table "" is the output folder itself."""
        return self._staging / (table or _TOP)

    def write_table(self, name: str, table: pa.Table) -> None:
        data, path = parquet_bytes(table), f"{name or _TOP}/part-0.parquet"
        (self._staging / path).write(data)
        self._checksums[path] = zlib.crc32(data)

    def commit(self, fingerprint: str, facts: Mapping[str, Any]) -> Finished:
        self.before_commit()
        moves, manifest = self._draft(fingerprint, facts)
        # The draft is there before any file moves, and the marker shows that no file was missed.
        (self._staging / _DRAFT).write(json_bytes(manifest))
        self._require_no_rival()
        self._fence_rivals()
        self._require_no_rival()
        for source, target in moves.items():
            self._moved_in.append(target)
            (self._staging / source).move_to(self.location / target)
        swap_in(self._staging / _DRAFT, self._manifest_file)
        try:
            self._tidy()
            self._moved_in = []
        except OSError as error:
            log.warning("The result is whole, but old files remain (%s). Run this again.", error)
        self.abandon()
        return Finished(self.location, manifest)

    def explain_failure(self) -> None:
        """Raise the cause in plain words, if it is a rival's fence."""
        with suppress(OSError):
            if self.marker and not self.marker.exists():
                raise self._lost_to_rival() from None

    def abandon(self) -> None:
        """Remove what wasn't committed, if the store lets us. Snapshots stay, for the next run."""
        self.marker = None
        with suppress(OSError, UserError):
            if self._moved_in:
                # If the manifest is in, the staging folder stays to tell the next run to tidy.
                current = find_finished(self.location, self._kind)
                if current and current.manifest["run"] == self._run:
                    return
                self._delete_parts(self._moved_in)
            self._staging.delete()
            for folder in (self._stagings, self._stagings.parent, *[self.location] * self._is_new):
                folder.delete_if_empty()

    def _draft(
        self, fingerprint: str, facts: Mapping[str, Any]
    ) -> tuple[dict[str, str], dict[str, Any]]:
        """Where each staged file goes, and the manifest."""
        moves: dict[str, str] = {}
        staged = self._staging.files()
        for path in sorted(staged):
            table, _, name = path.partition("/")
            if name.startswith("part-"):
                name = f"part-lda{self._run}-{len(moves):05d}.{name.rpartition('.')[2]}"
                moves[path] = name if table == _TOP else f"{table}/{name}"
        unsummed = [path for path in moves if path not in self._checksums]
        if sum(staged[path] for path in unsummed) <= _MOST_BYTES_TO_SUM:
            self._checksums |= {
                path: zlib.crc32((self._staging / path).read()) for path in unsummed
            }
        head = {"producer": PRODUCER, "kind": self._kind, "format_version": FORMAT_VERSION}
        tail = {
            "settings": self._request,
            "fingerprint": fingerprint,
            "release": __version__,
            "run": self._run,
            "files": {target: staged[path] for path, target in moves.items()},
            "crc32": {moves[path]: crc for path, crc in self._checksums.items() if path in moves},
        }
        return moves, sealed({**head, **facts, **head, **tail})

    def _current(self) -> Finished | None:
        """What is committed here. A damaged manifest counts for nothing if it may be replaced."""
        try:
            return find_finished(self.location, self._kind)
        except DamagedError:
            if self._overwrite or self._has_drafts():
                return None
            raise

    def _require_no_rival(self) -> None:
        if not (self._staging / _STARTED).exists() or (not self._overwrite and self._current()):
            raise self._lost_to_rival()

    def _lost_to_rival(self) -> UserError:
        return UserError(
            f"--output: another run took {self.location} while this one ran, and this one has "
            "written nothing. Let one run at a time write there."
        )

    def _has_drafts(self) -> bool:
        return any((self._stagings / run / _DRAFT).exists() for run in self._stagings.children())

    def _fence_rivals(self) -> list[Location]:
        rivals = [self._stagings / run for run in self._stagings.children() if run != self._run]
        for rival in rivals:
            (rival / _STARTED).delete()
            (rival / _DRAFT).delete()
        return rivals

    def _tidy(self) -> None:
        """Delete our files that the manifest doesn't list, and nothing of anyone else's."""
        # Whoever moved these in has either committed by the end of the fence, or never will.
        present = self._part_files()
        rivals = self._fence_rivals()
        settle(self._manifest_file)
        if current := self._current():
            self._delete_parts([path for path in present if path not in current.manifest["files"]])
            for leftover in (self.location / _WORK / "snapshots", *rivals):
                leftover.delete()

    def _part_files(self) -> list[str]:
        return list(filter(PART_FILE.fullmatch, self.location.files()))

    def _delete_parts(self, paths: list[str]) -> None:
        for path in paths:
            (self.location / path).delete()
        for table in {path.rpartition("/")[0] for path in paths} - {""}:
            (self.location / table).delete_if_empty()

    def _require_ours(self) -> None:
        """With no manifest to go by, the folder may hold only what a run of ours could leave."""
        if self.location.exists() and not self.location.is_folder():
            raise UserError(f"--output: {self.location} is a file. Name a folder.")
        names = {name for name in self.location.children() if not name.startswith(".")}
        manifests = self._manifest_file.name, aside(self._manifest_file).name
        beside = names & {*manifests, "names.json", "gate.json"}
        is_ours = all(map(self._holds_only_parts, names - beside - {_WORK}))
        parts = self._part_files() if is_ours else []
        if not is_ours or (beside and not parts) or self._is_of_another_kind():
            raise UserError(
                f"--output: {self.location} holds files that aren't this command's output, and "
                "even --overwrite won't touch them. Name a new or empty folder."
            )
        if parts and _WORK not in names and not self._overwrite:
            raise DamagedError(self.location, f"it has no {self._manifest_file.name} of its own")

    def _holds_only_parts(self, name: str) -> bool:
        if not (self.location / name).is_folder():
            return bool(PART_FILE.fullmatch(name))
        inside = (child for child in (self.location / name).children() if not child.startswith("."))
        return all(PART_FILE.fullmatch(f"{name}/{child}") for child in inside)

    def _is_of_another_kind(self) -> bool:
        try:
            return read_json(self._manifest_file)["kind"] != self._kind  # type: ignore[no-any-return]
        except ValueError, TypeError, KeyError:
            return False

    def _changed_settings(self, existing: Finished) -> list[str]:
        before = existing.manifest["settings"]
        return [name for name, value in self._request.items() if before.get(name, value) != value]

    def _refusal(self, what: str) -> UserError:
        return UserError(
            f"--output: {self.location} already holds the result of {what}. "
            "Name another folder, or add --overwrite."
        )


def _is_intact(finished: Finished) -> bool:
    try:
        finished.check_contents()
    except DamagedError:
        return False
    return True
