"""Learn from new documents, keeping the topics' ids."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_model
from lda_spark.settings.commands import ListingSettings, ModelPathSettings
from lda_spark.settings.groups import UPDATE
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.workflows.update import update

SETTINGS = (ModelPathSettings, SourceSettings, *UPDATE, ListingSettings)
REQUIRED = ("model", "input", "output")


def run(values: Values) -> None:
    print_model(
        update(values["model"], SourceSettings.pick(values), **share(values, UPDATE)), values
    )
