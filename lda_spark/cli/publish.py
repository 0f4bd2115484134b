"""Point a small file at a model. --model accepts that file everywhere."""

from lda_spark.cli.inputs import Values, share
from lda_spark.settings.commands import EngineSettings, ModelPathSettings, PublishSettings
lazy from lda_spark.workflows.publish import publish

SETTINGS = (ModelPathSettings, PublishSettings, EngineSettings)
REQUIRED = ("model", "to")


def run(values: Values) -> None:
    settings = PublishSettings.pick(values).model_dump() | share(values, (EngineSettings,))
    print(publish(values["model"], **settings))
