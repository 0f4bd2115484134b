"""Write one HTML page to explore a model's topics, which works offline."""

from lda_spark.cli.inputs import Values, share
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import REPORT
from lda_spark.settings.report import ExcerptSourceSettings
lazy from lda_spark.workflows.report import write_report

SETTINGS = (ModelPathSettings, *REPORT, ExcerptSourceSettings)
REQUIRED = ("model", "output")


def run(values: Values) -> None:
    source = ExcerptSourceSettings.pick(values) if values.get("input") else None
    write_report(values["model"], source, **share(values, REPORT))
