"""Learn from new documents, keeping the topics' ids."""

from lda_spark.cli.inputs import Values, input_documents, share
from lda_spark.settings.commands import ListingSettings, ModelPathSettings, SessionSettings
from lda_spark.settings.groups import UPDATE
from lda_spark.settings.output import MetricsSettings
from lda_spark.settings.source import SourceSettings

SETTINGS = (
    ModelPathSettings,
    SourceSettings,
    *UPDATE,
    ListingSettings,
    MetricsSettings,
    SessionSettings,
)
REQUIRED = ("model", "input", "output")


def run(values: Values) -> None:
    with input_documents(values) as documents:
        from lda_spark.cli.printing import print_model
        from lda_spark.workflows.update import update

        print_model(update(values["model"], documents, **share(values, UPDATE)), values)
