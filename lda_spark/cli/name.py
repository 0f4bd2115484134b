"""Name a model's topics, and print them."""

from lda_spark.cli import topics
from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import NamesSettings
lazy from lda_spark.runs.job import Job
lazy from lda_spark.workflows.naming import name_topics

SETTINGS = (NamesSettings, *topics.SETTINGS)
REQUIRED = ("model", "names")


def run(values: Values) -> None:
    with Job(values) as job:
        # Where the path needs Spark, this holds one session for both steps.
        job.engines.locate(values["model"])
        name_topics(values["model"], values["names"])
        topics.run(values)
