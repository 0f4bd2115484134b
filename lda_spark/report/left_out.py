"""Why words aren't in the model, for the page's search."""

import zlib

import pyarrow.compute as pc

from lda_spark.analysis.excerpts import loosely
from lda_spark.model.explanation import PLAIN_REASONS
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.text.words import STOP_WORD

_MOST_WORDS = 20_000


def left_out_words(vocabulary: Vocabulary) -> dict[str, list[int]]:
    """By reason, their checksums: a stop list may hold the very names that mustn't be shown."""
    recipe, filtered = vocabulary.recipe, vocabulary.without_rare_words().filtered
    rows = filtered.filter(pc.invert(pc.starts_with(filtered["word"], "<")))
    reasons = dict.fromkeys(recipe.stop_words.union(*recipe.language_lists.values()), STOP_WORD)
    for row in rows.slice(0, _MOST_WORDS).to_pylist():
        reasons[row["word"]] = PLAIN_REASONS.get(row["reason"], row["reason"])
    checksums: dict[str, set[int]] = {}
    for word, reason in reasons.items():
        if word not in vocabulary.ids:
            checksums.setdefault(reason, set()).add(zlib.crc32(loosely(word).encode()))
    return {reason: sorted(checksums[reason]) for reason in sorted(checksums)}
