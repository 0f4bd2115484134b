"""Write the topic weights of documents."""

from lda_spark.cli.inputs import Values, input_documents, share
from lda_spark.settings.commands import ModelPathSettings, SessionSettings
from lda_spark.settings.groups import INFER
from lda_spark.settings.source import SourceSettings

SETTINGS = (ModelPathSettings, SourceSettings, *INFER, SessionSettings)
REQUIRED = ("model", "input", "output")


def run(values: Values) -> None:
    with input_documents(values) as documents:
        from lda_spark.workflows.infer import infer

        infer(values["model"], documents, **share(values, INFER))
