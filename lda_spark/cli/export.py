"""Write a model for other tools: CSV, numpy or pyLDAvis."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import EXPORT
lazy from lda_spark.workflows.export import export

SETTINGS = (ModelPathSettings, *EXPORT)
REQUIRED = ("model", "to", "output")


def run(values: Values) -> None:
    export(**values)
