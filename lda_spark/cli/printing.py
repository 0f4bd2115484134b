"""Printing a model: the run's summary to stderr, the topics to stdout."""

import sys

from lda_spark.cli.inputs import Values
from lda_spark.model.listing import list_topics, summarise
from lda_spark.model.model import Model
from lda_spark.settings.commands import ListingSettings


def print_model(model: Model, values: Values) -> None:
    print(summarise(model.facts), file=sys.stderr)
    print(list_topics(model.tables["topics"], model.names, ListingSettings.pick(values).words))
