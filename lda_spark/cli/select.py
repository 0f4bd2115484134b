"""Choose the number of topics and the priors by cross-validation."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_metrics
from lda_spark.settings.groups import SELECT
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.workflows.select import select

SETTINGS = (SourceSettings, *SELECT)
REQUIRED = ("input", "topics", "output")


def run(values: Values) -> None:
    print_metrics(select(SourceSettings.pick(values), **share(values, SELECT)))
