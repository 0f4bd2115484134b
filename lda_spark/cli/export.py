"""Write a model for other tools: CSV, numpy or pyLDAvis."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ModelPathSettings, SessionSettings
from lda_spark.settings.groups import EXPORT

SETTINGS = (ModelPathSettings, *EXPORT, SessionSettings)
REQUIRED = ("model", "to", "output")


def run(values: Values) -> None:
    from lda_spark.workflows.export import export

    export(**values)
