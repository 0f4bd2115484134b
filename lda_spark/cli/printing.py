"""Printing results: summaries to stderr, topics and scores to stdout. It needs the session."""

import json
import sys
from collections.abc import Mapping

from pyspark.sql import SparkSession

from lda_spark.cli.inputs import Values
from lda_spark.errors import UserError
from lda_spark.model.listing import list_topics, summarise
from lda_spark.model.model import Model
from lda_spark.runs.loading import located
from lda_spark.settings.commands import ListingSettings
from lda_spark.settings.output import MetricsSettings
from lda_spark.store.locations import Location
from lda_spark.store.whole_files import write_json


def print_model(model: Model, values: Values) -> None:
    print(summarise(model.manifest), file=sys.stderr)
    print(list_topics(model.tables["topics"], model.names, ListingSettings.pick(values).words))
    run = {"documents": model.manifest.documents, "warnings": model.manifest.warnings}
    _save_metrics({"model_id": model.model_id, **model.manifest.scores, **run}, values)


def print_metrics(metrics: Mapping[str, object], values: Values) -> None:
    print(json.dumps(metrics, indent=1))
    _save_metrics(metrics, values)


def _save_metrics(metrics: Mapping[str, object], values: Values) -> None:
    path = MetricsSettings.pick(values).metrics_output
    if path is None:
        return
    try:
        with located(path, SparkSession.getActiveSession()) as file:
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
