"""Printing results: summaries to stderr, topics and scores to stdout."""

import json
import sys
from collections.abc import Mapping

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ListingSettings
lazy from lda_spark.model.listing import list_topics, summarise
lazy from lda_spark.model.model import Model


def print_model(model: Model, values: Values) -> None:
    print(summarise(model.manifest), file=sys.stderr)
    print(list_topics(model.tables["topics"], model.names, ListingSettings.pick(values).words))


def print_metrics(metrics: Mapping[str, object]) -> None:
    print(json.dumps(metrics, indent=1))
