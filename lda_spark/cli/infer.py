"""Write the topic weights of documents."""

from lda_spark.cli.inputs import Values, share
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import INFER
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.workflows.infer import infer

SETTINGS = (ModelPathSettings, SourceSettings, *INFER)
REQUIRED = ("model", "input", "output")


def run(values: Values) -> None:
    infer(values["model"], SourceSettings.pick(values), **share(values, INFER))
