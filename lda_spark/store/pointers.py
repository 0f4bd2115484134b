"""A pointer file: which model is in use, and enough of its history to refuse a step back."""

from dataclasses import asdict, dataclass, fields

from lda_spark.credentials import has_login
from lda_spark.errors import UserError
from lda_spark.store.finished import PRODUCER, Finished
from lda_spark.store.locations import Location
from lda_spark.store.whole_files import read_json, write_json

_HEAD = {"producer": PRODUCER, "kind": "pointer"}


@dataclass(frozen=True)
class Pointer:
    model: str
    """A URI, or a path below the pointer's own folder, so that the two can move together."""

    model_id: str
    created: str
    family: str
    generation: int
    last_batch_id: str | None

    @staticmethod
    def to(model: Finished, file: Location) -> Pointer:
        manifest, beside = model.manifest, file.parent.uri.rstrip("/") + "/"
        path = model.location.uri.removeprefix(beside)
        if has_login(path):
            raise UserError(
                "--model: the pointer would have to store the login in this address. Give the "
                "credentials to the file system instead, or put the pointer above the model."
            )
        return Pointer(
            path,
            manifest["model_id"],
            manifest.get("created", ""),
            manifest.get("family") or manifest["model_id"],
            manifest.get("generation", 0),
            manifest.get("last_batch_id"),
        )

    def is_older_than(self, other: Pointer) -> bool:
        """Also if it was made later, but branches off from an earlier model of the same family."""
        is_behind = self.family == other.family and self.generation < other.generation
        return is_behind or self.created < other.created


def read_pointer(file: Location) -> Pointer | None:
    """None if there is no such file."""
    try:
        stored = read_json(file)
        if stored is None:
            return None
        if all(stored[key] == value for key, value in _HEAD.items()):
            return Pointer(*(stored[field.name] for field in fields(Pointer)))
    except ValueError, TypeError, KeyError:
        pass
    raise UserError(f"{file} is a file, but no pointer written by `lda-spark publish`.")


def write_pointer(file: Location, pointer: Pointer) -> None:
    write_json(file, _HEAD | asdict(pointer))
