"""Point a small file at a model. --model accepts that file everywhere."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import EngineSettings, ModelPathSettings, PublishSettings
lazy from lda_spark.workflows.publish import publish

SETTINGS = (ModelPathSettings, PublishSettings, EngineSettings)
REQUIRED = ("model", "to")


def run(values: Values) -> None:
    settings = PublishSettings.pick(values)
    print(publish(values["model"], settings.to, settings.rollback, master=values.get("master")))
