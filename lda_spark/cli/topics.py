"""Print a model's topics."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ListingSettings, ModelPathSettings, SessionSettings

SETTINGS = (ModelPathSettings, ListingSettings, SessionSettings)
REQUIRED = ("model",)


def run(values: Values) -> None:
    from lda_spark.model.listing import list_topics
    from lda_spark.store.names import read_names
    from lda_spark.workflows.loading import model_folder

    with model_folder(values["model"], master=values.get("master")) as folder:
        words = ListingSettings.pick(values).words
        print(list_topics(folder.table("topics"), read_names(folder), words))
