"""Print a model's perplexity and coherence on documents, or compare it with a baseline."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_metrics
from lda_spark.errors import GateError
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.evaluation import BaselinePathSettings
from lda_spark.settings.groups import EVALUATE
from lda_spark.settings.source import SourceSettings
lazy from lda_spark.workflows.evaluate import evaluate

SETTINGS = (ModelPathSettings, BaselinePathSettings, SourceSettings, *EVALUATE)
REQUIRED = ("model", "input")


def run(values: Values) -> None:
    source, baseline = SourceSettings.pick(values), values.get("baseline")
    try:
        print_metrics(evaluate(values["model"], source, baseline, **share(values, EVALUATE)))
    except GateError as failure:
        print_metrics(failure.metrics)
        raise
