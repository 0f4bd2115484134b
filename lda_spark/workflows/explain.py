"""Explaining a text's topics word by word."""

from typing import Any

from lda_spark.model.explanation import ExplainedWord
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.settings.analysis import ExplainSettings
from lda_spark.settings.groups import EXPLAIN
from lda_spark.settings.keywords import takes


@takes(*EXPLAIN)
def explain(model: ModelOrPath, text: str, **settings: Any) -> list[ExplainedWord]:
    """As `Model.explain`. For a model of ready-made tokens, the text is split at its spaces."""
    text = ExplainSettings(text=text).text
    with Job(settings) as job:
        loaded = job.model(model)
    return loaded.explain(text.split() if loaded.vocabulary.recipe.ready_made_tokens else text)
