"""Print a model's perplexity and coherence on documents, or compare it with a baseline."""

from lda_spark.cli.inputs import Values, input_documents, share
from lda_spark.errors import GateError
from lda_spark.settings.commands import ModelPathSettings, SessionSettings
from lda_spark.settings.evaluation import BaselinePathSettings
from lda_spark.settings.groups import EVALUATE
from lda_spark.settings.output import MetricsSettings
from lda_spark.settings.source import SourceSettings

SETTINGS = (
    ModelPathSettings,
    BaselinePathSettings,
    SourceSettings,
    *EVALUATE,
    MetricsSettings,
    SessionSettings,
)
REQUIRED = ("model", "input")


def run(values: Values) -> None:
    with input_documents(values) as documents:
        from lda_spark.cli.printing import print_metrics
        from lda_spark.workflows.evaluate import evaluate

        baseline, settings = values.get("baseline"), share(values, EVALUATE)
        try:
            print_metrics(evaluate(values["model"], documents, baseline, **settings), values)
        except GateError as failure:
            print_metrics(failure.metrics, values)
            raise
