"""The file of scores that a scheduler reads."""

import json
from collections.abc import Mapping

from lda_spark.errors import UserError
from lda_spark.runs.job import Job
from lda_spark.settings.output import MetricsSettings
from lda_spark.store.locations import Location
from lda_spark.store.whole_files import write_json
lazy from lda_spark.model.model import Model


def model_metrics(model: Model) -> dict[str, object]:
    manifest = model.manifest
    run = {"documents": manifest.documents, "warnings": manifest.warnings}
    return {"model_id": model.model_id, **manifest.scores, **run}


def save_metrics(job: Job, metrics: Mapping[str, object]) -> None:
    """If the job's settings name a file."""
    path = MetricsSettings.pick(job.settings).metrics_output
    if path is None:
        return
    try:
        file = job.output_location(path, "--metrics-output")
        if file.exists() and not _holds_metrics(file):
            raise UserError(
                f"--metrics-output: {file} holds something other than earlier scores, and is "
                "left as it is. Name another file."
            )
        write_json(file, metrics)
    except OSError as error:
        raise UserError(f"--metrics-output can't be written: {error}.") from None


def _holds_metrics(file: Location) -> bool:
    """A retry replaces its own file, but a slip of the path must not cost an input or a model."""
    if file.is_folder():
        return False
    try:
        earlier = json.loads(file.read() or "{}")
    except ValueError:
        return False
    if not isinstance(earlier, dict) or "producer" in earlier:
        return False
    return not earlier or bool(earlier.keys() & {"perplexity", "coherence", "best"})
