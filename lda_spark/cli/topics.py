"""Print a model's topics."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import EngineSettings, ListingSettings, ModelPathSettings
from lda_spark.settings.output import IntervalSettings
lazy from lda_spark.model.intervals import with_word_intervals
lazy from lda_spark.model.listing import list_topics
lazy from lda_spark.runs.job import Job
lazy from lda_spark.store.names import read_names

SETTINGS = (ModelPathSettings, ListingSettings, IntervalSettings, EngineSettings)
REQUIRED = ("model",)


def run(values: Values) -> None:
    with Job(values) as job:
        folder = job.model_folder(values["model"])
        topics = folder.table("topics")
        if level := IntervalSettings.pick(values).intervals:
            prior_mass = len(folder.table("vocabulary")) * folder.manifest["beta"]
            topics = with_word_intervals(topics, prior_mass, level)
        print(list_topics(topics, read_names(folder), ListingSettings.pick(values).words))
