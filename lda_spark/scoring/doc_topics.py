"""The doc_topics table of some documents, as a DataFrame."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, FloatType, IntegerType, StructField, StructType

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.tokenised import in_slices
from lda_spark.engines.spark.typical import TypicalDocuments
from lda_spark.errors import UserError
from lda_spark.formats.columns import quoted
from lda_spark.model.intervals import CAVEAT
from lda_spark.model.model import Model
from lda_spark.model.perplexity import documents_at_once
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.scoring.columns import doc_topics_columns, leading_topics, value_names
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import NEEDS_TOKENS

log = logging.getLogger(__name__)


def score_documents(
    documents: Documents,
    model: Model,
    settings: DocTopicsSettings,
    typical: TypicalDocuments | None = None,
) -> DataFrame:
    """A row for each input row. The model travels with the plan, so there is nothing to release."""
    require_same_form(documents, model.vocabulary.recipe)
    computed = _computed_fields(settings)
    carried = documents.frame.drop(CONTENT).schema
    if settings.intervals and typical is None:
        log.info(CAVEAT)
    score = partial(_score, model.vocabulary.without_filtered(), model.topics, settings, typical)
    scored = documents.frame.mapInArrow(score, StructType([*carried, *computed]))
    model_id = F.lit(model.model_id).alias("model_id")
    named = [_top_topic_name(model)] if model.names else []
    return scored.select("id", model_id, *computed.names, *named, *map(quoted, documents.kept))


def _top_topic_name(model: Model) -> Column:
    names = F.create_map(*(F.lit(part) for pair in model.names.items() for part in pair))
    return F.try_element_at(names, F.col("top_topic")).alias("top_topic_name")


def require_same_form(documents: Documents, recipe: TextRecipe) -> None:
    if recipe.ready_made_tokens and not documents.tokenised:
        raise UserError(NEEDS_TOKENS)


def _computed_fields(settings: DocTopicsSettings) -> StructType:
    fields = StructType().add("tokens", IntegerType()).add("top_topic", IntegerType())
    names = value_names(settings)
    if settings.top_topics is None:
        return StructType([*fields, *(StructField(name, ArrayType(FloatType())) for name in names)])
    values = (StructField(name, FloatType()) for name in names)
    entry = StructType([StructField("topic", IntegerType()), *values])
    return fields.add("top_topics", ArrayType(entry))


def _score(
    vocabulary: Vocabulary,
    topics: Topics,
    settings: DocTopicsSettings,
    typical: TypicalDocuments | None,
    batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    most = documents_at_once(topics)
    for batch in in_slices(batches):
        candidates = []
        for start in range(0, len(batch), most):
            rows = batch.slice(start, most)
            computed = doc_topics_columns(vocabulary.bags(rows[CONTENT]), topics, settings)
            carried = {name: rows[name] for name in rows.schema.names if name != CONTENT}
            if typical:
                candidates.append(leading_topics(rows["id"], computed))
            yield pa.record_batch(carried | computed)
        if typical and candidates:
            typical.offer(pa.concat_tables(candidates))
