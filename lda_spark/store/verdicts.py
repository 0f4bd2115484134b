"""The gate's verdict, kept in the model's folder so that `publish` needs no exit status."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from lda_spark.errors import UserError
from lda_spark.store.finished import PRODUCER, Finished
from lda_spark.store.whole_files import read_json, write_json

VERDICT_FILE = "gate.json"


@dataclass(frozen=True)
class Verdict:
    baseline: str
    """The id of the model that it was compared with."""

    failures: Sequence[str]
    """A sentence for each check that failed."""


def write_verdict(model: Finished, verdict: Verdict) -> None:
    head = {"producer": PRODUCER, "kind": "verdict", "run": model.manifest["run"]}
    write_json(model.location / VERDICT_FILE, head | asdict(verdict))


def read_verdict(model: Finished) -> Verdict | None:
    """The latest gate's, or None if this model has been through none."""
    file = model.location / VERDICT_FILE
    try:
        stored = read_json(file)
        # The file may be left from a model that this one has overwritten.
        if stored is None or stored["run"] != model.manifest["run"]:
            return None
        return Verdict(stored["baseline"], stored["failures"])
    except ValueError, TypeError, KeyError:
        raise UserError(f"{file} is damaged. Run `lda-spark evaluate --baseline` again.") from None
