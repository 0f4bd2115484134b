"""Print each word of a text with its topics, or the reason why it is left out."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_lines
from lda_spark.settings.analysis import ExplainSettings
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import EXPLAIN
lazy from lda_spark.workflows.explain import explain

SETTINGS = (ModelPathSettings, ExplainSettings, *EXPLAIN)
REQUIRED = ("model", "text")


def run(values: Values) -> None:
    print_lines(explain(values["model"], values["text"], **share(values, EXPLAIN)))
