"""Fit a model and print its topics."""

from lda_spark.cli.inputs import Values, input_documents, share
from lda_spark.errors import UserError
from lda_spark.settings.commands import DryRunSettings, ListingSettings, SessionSettings
from lda_spark.settings.groups import TRAIN
from lda_spark.settings.output import MetricsSettings
from lda_spark.settings.source import SourceSettings

SETTINGS = (
    SourceSettings,
    *TRAIN,
    DryRunSettings,
    ListingSettings,
    MetricsSettings,
    SessionSettings,
)
REQUIRED = ("input", "topics")


def run(values: Values) -> None:
    is_dry = DryRunSettings.pick(values).dry_run
    if not is_dry and "output" not in values:
        raise UserError("--output is required. See `lda-spark train --help`.")
    with input_documents(values) as documents:
        from lda_spark.cli.printing import print_model
        from lda_spark.workflows.dry_run import dry_run
        from lda_spark.workflows.train import train

        if is_dry:
            print(dry_run(documents, **share(values, TRAIN)))
        else:
            print_model(train(documents, **share(values, TRAIN)), values)
