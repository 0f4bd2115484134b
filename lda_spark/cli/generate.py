"""Draw a corpus from the model, with its true topics and weights."""

from lda_spark.cli.inputs import Values, session, share
from lda_spark.settings.commands import SessionSettings
from lda_spark.settings.groups import GENERATE

SETTINGS = (*GENERATE, SessionSettings)
REQUIRED = ("documents", "topics", "words", "length", "output")


def run(values: Values) -> None:
    with session(values) as spark:
        from lda_spark.workflows.generate import generate

        generate(spark, **share(values, GENERATE))
