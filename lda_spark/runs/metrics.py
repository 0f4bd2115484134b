"""The file of scores that a scheduler reads."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lda_spark.errors import UserError
from lda_spark.runs.job import Job
from lda_spark.settings.output import MetricsSettings
from lda_spark.store.locations import Location
from lda_spark.store.whole_files import write_json
lazy from lda_spark.model.model import Model

_FLAG = "--metrics-output"
_ALWAYS_THERE = ("log_likelihood", "training_perplexity", "coherence", "umass")


def model_metrics(model: Model) -> dict[str, object]:
    """A run that learned nothing has null scores."""
    manifest = model.manifest
    run = {"documents": manifest.documents, "warnings": manifest.warnings}
    return {"model_id": model.model_id, **dict.fromkeys(_ALWAYS_THERE), **manifest.scores, **run}


def clear_metrics(job: Job) -> None:
    """At the start, so that no earlier scores pass for those of a run that fails."""
    with _metrics_file(job) as file:
        # The inputs aren't known yet, so only what is certainly ours may go.
        if file and file.exists() and _is_whole(_stored(file) or {}):
            file.delete()


def save_metrics(job: Job, metrics: Mapping[str, object]) -> None:
    """If the job's settings name a file."""
    with _metrics_file(job) as file:
        if file is None:
            return
        if file.exists() and not _holds_metrics(file):
            raise UserError(
                f"{_FLAG}: {file} holds something other than earlier scores, and is left as it "
                "is. Name another file."
            )
        write_json(file, metrics)


@contextmanager
def _metrics_file(job: Job) -> Iterator[Location | None]:
    path = MetricsSettings.pick(job.settings).metrics_output
    try:
        yield None if path is None else job.file_location(path, _FLAG)
    except OSError as error:
        raise UserError(f"{_FLAG} can't be written: {error}.") from None


def _holds_metrics(file: Location) -> bool:
    """A retry replaces its own file, but a slip of the path must not cost an input or a model."""
    earlier = _stored(file)
    if earlier is None:
        return False
    return not earlier or bool(earlier.keys() & {"perplexity", "coherence"}) or _is_whole(earlier)


def _stored(file: Location) -> dict[str, Any] | None:
    """None unless it is a JSON object, and no manifest or pointer."""
    try:
        stored = None if file.is_folder() else json.loads(file.read() or "{}")
    except ValueError:
        return None
    return stored if isinstance(stored, dict) and "producer" not in stored else None


def _is_whole(metrics: Mapping[str, object]) -> bool:
    return metrics.keys() >= {"model_id", "documents"} or "best" in metrics
