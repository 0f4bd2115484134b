"""Fit a model and print its topics."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_model
from lda_spark.errors import UserError
from lda_spark.settings.commands import DryRunSettings, ListingSettings
from lda_spark.settings.groups import TRAIN
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.workflows.dry_run import dry_run
lazy from lda_spark.workflows.train import train

SETTINGS = (SourceSettings, *TRAIN, DryRunSettings, ListingSettings)
REQUIRED = ("input",)


def run(values: Values) -> None:
    source, settings = SourceSettings.pick(values), share(values, TRAIN)
    if DryRunSettings.pick(values).dry_run:
        print(dry_run(source, **settings))
    elif "output" in values:
        print_model(train(source, **settings), values)
    else:
        raise UserError("--output is required. See `lda-spark train --help`.")
