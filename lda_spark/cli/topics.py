"""Print a model's topics."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import ListingSettings, ModelPathSettings, SessionSettings
from lda_spark.settings.output import IntervalSettings

SETTINGS = (ModelPathSettings, ListingSettings, IntervalSettings, SessionSettings)
REQUIRED = ("model",)


def run(values: Values) -> None:
    from lda_spark.model.intervals import with_word_intervals
    from lda_spark.model.listing import list_topics
    from lda_spark.runs.loading import model_folder
    from lda_spark.store.names import read_names

    with model_folder(values["model"], master=values.get("master")) as folder:
        topics = folder.table("topics")
        if level := IntervalSettings.pick(values).intervals:
            prior_mass = len(folder.table("vocabulary")) * folder.manifest["beta"]
            topics = with_word_intervals(topics, prior_mass, level)
        print(list_topics(topics, read_names(folder), ListingSettings.pick(values).words))
