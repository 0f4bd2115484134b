"""The doc_topics table of some documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.model.perplexity import documents_at_once
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import Weigher
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Rows
from lda_spark.scoring.columns import doc_topics_columns, value_names
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import NEEDS_TOKENS


@dataclass(frozen=True)
class Scorer:
    """All that a task needs to make rows of doc_topics."""

    vocabulary: Vocabulary
    weigher: Weigher
    settings: DocTopicsSettings
    model_id: str
    names: Mapping[int, str]
    schema: pa.Schema

    @staticmethod
    def of(model: Model, settings: DocTopicsSettings, carried: pa.Schema) -> Scorer:
        ids, *kept = carried
        named = [("top_topic_name", pa.string())] if model.names else []
        computed = _computed_fields(settings)
        schema = pa.schema([ids, ("model_id", pa.string()), *computed, *named, *kept])
        vocabulary = model.vocabulary.without_filtered()
        return Scorer(vocabulary, model.weigher, settings, model.model_id, model.names, schema)

    def score_contents(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for rows in batches:
            yield from self.score(rows, self.vocabulary.bags(rows[CONTENT]))

    def score_tokenised(self, batches: Iterable[Tokenised]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from self.score(batch.carried, batch.known_to(self.vocabulary))

    def score(self, carried: pa.RecordBatch, bags: Bags) -> Iterator[pa.RecordBatch]:
        most = documents_at_once(topics := self.weigher.topics)
        for start in range(0, len(bags), most):
            rows = carried.slice(start, most)
            part = bags if len(bags) <= most else bags.take(np.arange(start, start + len(rows)))
            columns = dict(zip(rows.schema.names, rows.columns, strict=True))
            columns |= doc_topics_columns(part, self.weigher, self.settings)
            columns["model_id"] = pa.repeat(self.model_id, len(rows))
            if self.names:
                names = pa.array(map(self.names.get, range(len(topics))), pa.string())
                columns["top_topic_name"] = names.take(columns["top_topic"])
            yield pa.record_batch([columns[name] for name in self.schema.names], schema=self.schema)


def score_documents(
    documents: Documents,
    model: Model,
    settings: DocTopicsSettings,
    tokenised: Batches[Tokenised] | None = None,
) -> Rows:
    """A row for each input row. `tokenised` spares reading them again, if it has this recipe."""
    require_same_form(documents, model.vocabulary.recipe)
    scorer = Scorer.of(model, settings, documents.carried)
    if tokenised is None:
        scored = documents.batches().map_partitions(scorer.score_contents)
    else:
        scored = tokenised.map_partitions(scorer.score_tokenised)
    return documents.rows.with_batches(scored, scorer.schema)


def require_same_form(documents: Documents, recipe: TextRecipe) -> None:
    if recipe.ready_made_tokens and not documents.tokenised:
        raise UserError(NEEDS_TOKENS)


def _computed_fields(settings: DocTopicsSettings) -> list[tuple[str, pa.DataType]]:
    fields, names = [("tokens", pa.int32()), ("top_topic", pa.int32())], value_names(settings)
    if settings.top_topics is None:
        return [*fields, *((name, pa.list_(pa.float32())) for name in names)]
    entry = pa.struct({"topic": pa.int32()} | dict.fromkeys(names, pa.float32()))
    return [*fields, ("top_topics", pa.list_(entry))]
