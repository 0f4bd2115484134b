"""The doc_topics table of some documents, as a DataFrame."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, FloatType, IntegerType, StructType

from lda_spark.corpus.columns import quoted
from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.errors import UserError
from lda_spark.model.doc_topics import doc_topics_columns
from lda_spark.model.model import Model
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.text.recipe import TextRecipe

_WEIGHTS_PER_BATCH = 4_000_000


def score_documents(documents: Documents, model: Model, settings: DocTopicsSettings) -> DataFrame:
    """A row for each input row. The model travels with the plan, so there is nothing to release."""
    require_same_form(documents, model.vocabulary.recipe)
    computed = _computed_fields(settings)
    carried = documents.frame.drop(CONTENT).schema
    vocabulary = replace(model.vocabulary, filtered=model.vocabulary.filtered.schema.empty_table())
    score = partial(_score, vocabulary, model.topics, settings)
    scored = documents.frame.mapInArrow(score, StructType([*carried, *computed]))
    model_id = F.lit(model.model_id).alias("model_id")
    return scored.select("id", model_id, *computed.names, *map(quoted, documents.kept))


def require_same_form(documents: Documents, recipe: TextRecipe) -> None:
    if recipe.ready_made_tokens and not documents.tokenised:
        raise UserError(
            "This model was trained on ready-made tokens, so it doesn't know how to split text. "
            "Give it tokens made the same way (--tokens-column)."
        )


def _computed_fields(settings: DocTopicsSettings) -> StructType:
    fields = StructType().add("tokens", IntegerType()).add("top_topic", IntegerType())
    if settings.top_topics is None:
        return fields.add("weights", ArrayType(FloatType()))
    pair = StructType().add("topic", IntegerType()).add("weight", FloatType())
    return fields.add("top_topics", ArrayType(pair))


def _score(
    vocabulary: Vocabulary,
    topics: Topics,
    settings: DocTopicsSettings,
    batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    most = max(1, _WEIGHTS_PER_BATCH // len(topics))
    for batch in batches:
        for start in range(0, len(batch), most):
            rows = batch.slice(start, most)
            computed = doc_topics_columns(vocabulary.bags(rows[CONTENT]), topics, settings)
            carried = {name: rows[name] for name in rows.schema.names if name != CONTENT}
            yield pa.record_batch(carried | computed)
