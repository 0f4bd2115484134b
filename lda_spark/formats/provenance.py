"""Where some rows came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from lda_spark.credentials import without_credentials
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.formats.listing import InputFile


@dataclass(frozen=True)
class Provenance:
    paths: Sequence[str] = ()
    """As the user gave them, but without secrets."""

    where: str | None = None
    notes: Sequence[str] = ()
    """Sentences for the run's summary."""

    files: Sequence[str] = ()
    """The paths or URIs of the files that are read, which no output may replace."""

    versions: Mapping[str, int] = field(default_factory=dict)
    """The version of each Delta table that is read, by its path as shown."""

    @classmethod
    def of(
        cls, source: SourceSettings, notes: Iterable[str] = (), files: Iterable[InputFile] = ()
    ) -> Self:
        paths = [without_credentials(path, source.options.items()) for path in source.input]
        uris = [file.location.uri.removeprefix("file://") for file in files]
        return cls(paths, source.where, files=uris).noting(notes)

    @property
    def origin(self) -> str:
        """What a message calls it."""
        return ", ".join(self.paths) or "The input"

    def noting(self, notes: Iterable[str]) -> Self:
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))
