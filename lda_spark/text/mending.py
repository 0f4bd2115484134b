"""Applying a model's repairs to the texts of a batch that need them."""

from collections import Counter
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.text.batch import Dropped
from lda_spark.text.cleaning import strip_markup, unwrap
from lda_spark.text.repairs import BROKEN_WORDS, ESCAPES, NOTICES, PLACEHOLDERS, RETWEETS, Repair
from lda_spark.text.rules import Rules
from lda_spark.text.spelling import as_turkish
from lda_spark.text.words import MARKUP

# Many corpora have these in every other text, and no other markup.
_PLAIN_TAG = r"</?(?:br|p|b|i|em|li|ul|div|strong) ?/?>"
_WRAPS = Repair(
    r"[\x{e00}-\x{19ff}\x{2e80}-\x{10ffff}][ \t]?[\r\n]", lambda text: (unwrap(text), 0)
)


def mended(texts: pa.Array, rules: Rules) -> tuple[pa.Array, Counter[Dropped]]:
    """The texts (large strings, none null), and what was taken out of them."""
    repairs = _repairs(rules)
    plain = pc.replace_substring_regex(texts, _PLAIN_TAG, " ")
    signs = "|".join(f"(?:{repair.sign})" for repair in repairs)
    is_due = pc.match_substring_regex(plain, signs)
    tags = _count_tags(texts, pc.invert(is_due)) if plain.nbytes != texts.nbytes else 0
    drops, due = Counter({MARKUP: tags}), texts.filter(is_due)
    if not len(due):
        return plain, +drops
    for repair in repairs:
        has_sign = pc.match_substring_regex(due, repair.sign)
        if results := list(map(repair.apply, due.filter(has_sign).to_pylist())):
            changed, counts = zip(*results, strict=True)
            due = pc.replace_with_mask(due, has_sign, pa.array(changed, due.type))
            if repair.counted_as:
                drops[repair.counted_as] += sum(counts)
    return pc.replace_with_mask(plain, is_due, due), +drops


def _count_tags(texts: pa.Array, is_plain: pa.Array) -> int:
    """In a plain text, every opening bracket starts a tag."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    brackets = np.flatnonzero(np.frombuffer(data, np.uint8, starts[-1]) == ord("<"))
    return int(np.diff(np.searchsorted(brackets, starts))[np.asarray(is_plain)].sum())


@cache
def _repairs(rules: Rules) -> list[Repair]:
    markup = Repair(r"[<\x1b]|&[^\s&;]+;", partial(strip_markup, version=rules.version), MARKUP)
    if rules.version == 1:
        return [markup, _WRAPS]
    turkish = Repair("[I'’]", lambda text: (as_turkish(rules, text), 0))
    return [
        *(ESCAPES, PLACEHOLDERS, markup, BROKEN_WORDS, NOTICES, RETWEETS, _WRAPS),
        *[turkish] * rules.has_turkish,
    ]
