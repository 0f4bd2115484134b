"""Point a small file at a model. --model accepts that file everywhere."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ModelPathSettings, PublishSettings, SessionSettings

SETTINGS = (ModelPathSettings, PublishSettings, SessionSettings)
REQUIRED = ("model", "to")


def run(values: Values) -> None:
    from lda_spark.workflows.publish import publish

    settings = PublishSettings.pick(values)
    print(publish(values["model"], settings.to, settings.rollback, master=values.get("master")))
