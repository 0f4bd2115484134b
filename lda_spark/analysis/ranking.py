"""The documents whose weights are nearest to some target weights.

The square roots of a document's weights are a point on a sphere, and n tokens place it to within
an angle of about 1 / (2 sqrt(n)). A document is ranked as if it lay twice that much further from
the target, so a few words that happen to fit don't win.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.analysis.weights import only, scored_rows, weights_column, weights_of
from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.protocols.engine import Rows
from lda_spark.settings.analysis import id_as_text

# Products of such whole numbers sum exactly, so copies tie wherever they are in a batch.
_STEPS = 2**24


@dataclass(frozen=True)
class Match:
    """A document, and all others with the very same tokens and weights."""

    id: object
    tokens: int
    top_topic: int
    weights: bytes
    score: float = 0
    copies: int = 1

    @property
    def key(self) -> tuple[int, bytes]:
        return self.tokens, self.weights

    @property
    def weight_row(self) -> Array:
        return np.frombuffer(self.weights, np.float32)


def nearest(doc_topics: Rows, target: Array, count: int, but: Match | None = None) -> list[Match]:
    """The best first. `but` and its copies are left out."""
    rows = only(doc_topics, "id", "tokens", "top_topic", weights_column(doc_topics.schema))
    roots = np.sqrt(target / target.sum(), dtype=np.float64)
    wanted = count + (but is not None)
    best = rows.map(partial(_nearest_in, roots, wanted)).reduce(partial(_best, wanted), [])
    return [match for match in best if but is None or match.key != but.key][:count]


def find_document(doc_topics: Rows, id_: str, topics: int) -> Match:
    rows = only(doc_topics, "id", "tokens", "top_topic", weights_column(doc_topics.schema))
    found = rows.map(partial(_with_id, id_, topics)).reduce(partial(_best, 2), [])
    if not found:
        raise UserError(
            f"--like: no scored document has the id {id_!r}. One without a known word has no "
            "weights. To search for any other text, use --query."
        )
    if found[1:]:
        raise UserError(
            f"--like: different documents have the id {id_!r}. Give the text as --query, or score "
            "the documents with an --id-column that tells them apart."
        )
    return found[0]


def _nearest_in(roots: Array, count: int, rows: pa.RecordBatch) -> list[Match]:
    rows, used = scored_rows(rows), np.flatnonzero(roots)
    weights, tokens = weights_of(rows, len(roots)), rows["tokens"].to_numpy()
    own = np.sqrt(weights if len(used) == len(roots) else weights[:, used])
    own *= _STEPS
    # Not by BLAS, whose threads would fight the engine's.
    products = np.einsum("dk,k->d", np.rint(own, out=own), np.rint(roots[used] * _STEPS))
    scores = _scores(products / _STEPS**2, tokens)
    places = np.flatnonzero(scores >= np.unique(scores)[-count:].min(initial=1))
    matches = _matches(rows.take(places), weights[places], scores[places])
    return _best(count, matches, [])


def _scores(cosines: Array, tokens: Array) -> Array:
    """The squared cosine of the widened angle, which for one topic is a bound on its weight.

    Past a right angle it falls below 0, so that even poor matches keep their order.
    """
    cosines, tangents = np.clip(cosines, 0, 1), 1 / np.sqrt(tokens - 0.5)
    widened = cosines - np.sqrt(1 - cosines**2) * tangents
    scores: Array = widened * np.abs(widened) / (1 + tangents**2)
    return scores


def _with_id(id_: str, topics: int, rows: pa.RecordBatch) -> list[Match]:
    ids = rows["id"]
    if pa.types.is_integer(ids.type) or pa.types.is_string(ids.type):
        texts = ids.cast(pa.string())
    else:
        texts = pa.array(map(id_as_text, ids.to_pylist()), pa.string())
    rows = scored_rows(rows.filter(pc.equal(texts, id_)))
    return _best(2, _matches(rows, weights_of(rows, topics), np.zeros(len(rows))), [])


def _matches(rows: pa.RecordBatch, weights: Array, scores: Array) -> list[Match]:
    columns = (rows[name].to_pylist() for name in ("id", "tokens", "top_topic"))
    return list(map(Match, *columns, map(bytes, weights), scores.tolist(), strict=True))


def _best(count: int, first: list[Match], second: list[Match]) -> list[Match]:
    distinct: dict[tuple[int, bytes], Match] = {}
    for match in first + second:
        if copy := distinct.get(match.key):
            match = replace(min(copy, match, key=_id_order), copies=copy.copies + match.copies)
        distinct[match.key] = match
    return sorted(distinct.values(), key=lambda match: (-match.score, match.key))[:count]


def _id_order(match: Match) -> tuple[bool, str]:
    """Ids may be of any type, and not every type has an order."""
    return match.id is None, str(match.id)
