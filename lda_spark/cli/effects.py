"""Print each topic's share by group or over time, with intervals and tests."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_metrics
from lda_spark.settings.analysis import EffectsSourceSettings
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import EFFECTS
lazy from lda_spark.workflows.effects import effects

SETTINGS = (ModelPathSettings, *EFFECTS, EffectsSourceSettings)
REQUIRED = ("model", "by")


def run(values: Values) -> None:
    source = EffectsSourceSettings.pick(values) if values.get("input") else None
    print_metrics(effects(values["model"], source, **share(values, EFFECTS)))
