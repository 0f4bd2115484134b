"""Name a model's topics, and print them."""

from lda_spark.cli import topics
from lda_spark.cli.inputs import Values
from lda_spark.settings.commands import NamesSettings

SETTINGS = (NamesSettings, *topics.SETTINGS)
REQUIRED = ("model", "names")


def run(values: Values) -> None:
    from lda_spark.runs.loading import located
    from lda_spark.workflows.naming import name_topics

    # Where the path needs Spark, this holds one session for both steps.
    with located(values["model"], master=values.get("master")):
        name_topics(values["model"], values["names"])
        topics.run(values)
