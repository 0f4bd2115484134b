"""What training would work on, without the training."""

from typing import Any

from pyspark.sql import DataFrame

from lda_spark.corpus.documents import select_documents
from lda_spark.corpus.prepare import build_vocabulary, read_documents, recipe_for
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import SamplerSettings, SampleSettings


def dry_run(documents: DataFrame, **settings: Any) -> str:
    """Takes the settings of `train`."""
    text, seed = TextSettings.pick(settings), SamplerSettings.pick(settings).seed
    selected = select_documents(documents, ColumnSettings.pick(settings))
    with read_documents(
        selected, recipe_for(selected, text), SampleSettings.pick(settings), seed
    ) as reading:
        vocabulary = build_vocabulary(reading, text)
    return f"Documents: {reading.documents}\nWords: {len(vocabulary):,}"
