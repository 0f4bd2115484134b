"""Print a model's topics."""

from lda_spark.cli.inputs import Values
from lda_spark.errors import UserError
from lda_spark.settings.commands import (
    EngineSettings,
    ListingSettings,
    ModelPathSettings,
    TreeSettings,
)
from lda_spark.settings.output import IntervalSettings
lazy from lda_spark.model.intervals import with_word_intervals
lazy from lda_spark.model.listing import list_topics
lazy from lda_spark.model.tree import TREE, tree_of
lazy from lda_spark.model.tree_listing import list_tree
lazy from lda_spark.runs.job import Job
lazy from lda_spark.store.model_folder import read_model
lazy from lda_spark.store.names import read_names

SETTINGS = (ModelPathSettings, ListingSettings, TreeSettings, IntervalSettings, EngineSettings)
REQUIRED = ("model",)


def run(values: Values) -> None:
    words, level = ListingSettings.pick(values).words, IntervalSettings.pick(values).intervals
    wants_tree = TreeSettings.pick(values).tree
    if wants_tree and level:
        raise UserError("A tree has no intervals. Give either --tree or --intervals.")
    with Job(values) as job:
        folder = job.model_folder(values["model"])
        languages = folder.manifest["text_recipe"]["languages"]
        if wants_tree:
            is_saved = TREE in folder.table_names()
            tree = folder.table(TREE) if is_saved else tree_of(read_model(folder))
            print(list_tree(tree, read_names(folder), words, languages))
            return
        topics = folder.table("topics")
        if level:
            alpha, beta = folder.manifest["alpha"], folder.manifest["beta"]
            topics = with_word_intervals(topics, folder.table("vocabulary"), alpha, beta, level)
        print(list_topics(topics, read_names(folder), words, languages))
