"""Finding the typical documents in the input."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.model.model import Model
from lda_spark.report.excerpts import (
    SEARCHED_CHARACTERS,
    TypicalDocument,
    id_as_text,
    typical_documents,
)
from lda_spark.scoring.doc_topics import require_same_form

type Texts = dict[TypicalDocument, str]

_WEIGHT_TOLERANCE = 1e-6


def typical_texts(documents: Documents, model: Model) -> Texts:
    """The start of each typical document that is there.

    Ids may repeat, or belong to another corpus, so a document must also get the recorded weight.
    """
    require_same_form(documents, model.vocabulary.recipe)
    bare = Model(model.topics, model.vocabulary.without_filtered())
    return (
        documents.batches().map(partial(_find, bare, typical_documents(model))).reduce(_least, {})
    )


def _find(model: Model, typical: Sequence[TypicalDocument], rows: pa.RecordBatch) -> Texts:
    by_id: dict[str | None, list[TypicalDocument]] = {}
    for document in typical:
        by_id.setdefault(document.id, []).append(document)
    # As text, since the input may have been saved again with other types.
    ids = list(map(id_as_text, rows["id"].to_pylist()))
    places = np.flatnonzero([each in by_id for each in ids])
    contents, found = rows[CONTENT].take(places).to_pylist(), {}
    for place, content, weights in zip(places, contents, model.score(contents), strict=True):
        for document in by_id[ids[place]]:
            if abs(weights[document.topic] - document.weight) < _WEIGHT_TOLERANCE:
                text = content if isinstance(content, str) else " ".join(filter(None, content))
                found = _least(found, {document: text[:SEARCHED_CHARACTERS]})
    return found


def _least(first: Texts, second: Texts) -> Texts:
    return first | {
        document: min(text, first.get(document, text)) for document, text in second.items()
    }
