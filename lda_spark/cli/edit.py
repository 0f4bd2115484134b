"""Merge, drop or split topics, or cut their tree, into a new model."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_model
from lda_spark.settings.commands import ListingSettings, ModelPathSettings
from lda_spark.settings.editing import SettlingSourceSettings
from lda_spark.settings.groups import EDIT
lazy from lda_spark.workflows.edit import edit

SETTINGS = (ModelPathSettings, *EDIT, SettlingSourceSettings, ListingSettings)
REQUIRED = ("model", "output")


def run(values: Values) -> None:
    source = SettlingSourceSettings.pick(values) if "input" in values else None
    print_model(edit(values["model"], source, **share(values, EDIT)), values)
