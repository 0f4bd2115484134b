"""Choose the number of topics and the priors by cross-validation."""

from lda_spark.cli.inputs import Values, input_documents, share
from lda_spark.settings.commands import SessionSettings
from lda_spark.settings.groups import SELECT
from lda_spark.settings.output import MetricsSettings
from lda_spark.settings.source import SourceSettings

SETTINGS = (SourceSettings, *SELECT, MetricsSettings, SessionSettings)
REQUIRED = ("input", "topics", "output")


def run(values: Values) -> None:
    with input_documents(values) as documents:
        from lda_spark.cli.printing import print_metrics
        from lda_spark.workflows.select import select

        print_metrics(select(documents, **share(values, SELECT)), values)
