"""From fitted topics to a finished model: its doc_topics and its description."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lda_spark.corpus.documents import Documents
from lda_spark.corpus.prepare import Corpus
from lda_spark.corpus.scoring import score_documents
from lda_spark.model.model import Model
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.store.model_folder import DOC_TOPICS
from lda_spark.store.output import Output
from lda_spark.workflows.outputs import stage_frame

TOP_WORDS = 20


def finish(
    model: Model,
    corpus: Corpus,
    documents: Documents,
    doc_topics: DocTopicsSettings | None,
    output: Output | None,
) -> Model:
    """The model with its `topics` table. doc_topics is staged if it has settings and an output."""
    if output and doc_topics:
        stage_frame(score_documents(documents, model, doc_topics), output, DOC_TOPICS)
    words = model.vocabulary.words
    top_words = [[words[i] for i in ids] for ids in model.topics.top_word_ids(TOP_WORDS)]
    topics = pa.table(
        {
            "topic": np.arange(len(model.topics), dtype=np.int32),
            "share": model.topics.shares,
            "top_words": pa.array(top_words, pa.list_(pa.string())),
        }
    )
    return replace(model, tables={**model.tables, "topics": topics})
