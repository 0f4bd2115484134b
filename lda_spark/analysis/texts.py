"""Finding scored documents in the input."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.model.model import Model
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import Weigher
from lda_spark.scoring.doc_topics import require_same_form
from lda_spark.settings.analysis import id_as_text

_SEARCHED_CHARACTERS, _SEARCHED_TOKENS = 5_000, 800
_WEIGHT_TOLERANCE = 1e-6


@dataclass(frozen=True)
class ScoredDocument:
    topic: int
    id: str | None
    """As text, since JavaScript's numbers would round a long one."""

    weight: float


type Content = str | list[str]
type Texts = dict[ScoredDocument, Content]


def find_texts(documents: Documents, model: Model, wanted: Sequence[ScoredDocument]) -> Texts:
    """The start of each wanted document that is there.

    Ids may repeat, or belong to another corpus, so a document must also get the recorded weight.
    """
    require_same_form(documents, model.vocabulary.recipe)
    find = partial(_find, model.vocabulary.without_filtered(), model.weigher, wanted)
    return documents.batches().map(find).reduce(_least, {})


def _find(
    vocabulary: Vocabulary, weigher: Weigher, wanted: Sequence[ScoredDocument], rows: pa.RecordBatch
) -> Texts:
    by_id: dict[str | None, list[ScoredDocument]] = {}
    for document in wanted:
        by_id.setdefault(document.id, []).append(document)
    # As text, since the input may have been saved again with other types.
    ids = list(map(id_as_text, rows["id"].to_pylist()))
    places = np.flatnonzero([each in by_id for each in ids])
    if not len(places):
        return {}
    contents = rows[CONTENT].take(places)
    scores = weigher.weights(vocabulary.bags(contents))
    found: Texts = {}
    for place, content, weights in zip(places, contents.to_pylist(), scores, strict=True):
        for document in by_id[ids[place]]:
            if abs(weights[document.topic] - document.weight) < _WEIGHT_TOLERANCE:
                start = _start_of(content)
                found[document] = min(start, found.get(document, start), key=str)
    return found


def _start_of(content: Content) -> Content:
    if isinstance(content, str):
        return content[:_SEARCHED_CHARACTERS]
    return list(filter(None, content[:_SEARCHED_TOKENS]))


def _least(first: Texts, second: Texts) -> Texts:
    return first | {
        document: min(text, first.get(document, text), key=str) for document, text in second.items()
    }
