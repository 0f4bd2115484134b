"""Draw a corpus from the model, with its true topics and weights."""

from lda_spark.cli.inputs import Values
from lda_spark.settings.groups import GENERATE
lazy from lda_spark.workflows.generate import generate

SETTINGS = GENERATE
REQUIRED = ("documents", "topics", "words", "length", "output")


def run(values: Values) -> None:
    generate(**values)
