"""What a capital tells before case is folded: the acronym US from "us", and the language C."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array
from lda_spark.text.stop_lists import ACRONYMS, ENGLISH

_NAMES = f"(?:{'|'.join(ACRONYMS.split())}|[B-HJ-Z])"
_OPENS = rf"""^[("'“‘\[]*{_NAMES}(?:['’]s)?(?:[,;.:?!)"'”’\]]*$|/[A-Za-z])"""
_CLOSES = rf"^[A-Za-z]+[+#]*/{_NAMES}[,;.:?!)]*$"
_LIST_ITEM = r"^[(\[][A-Z][)\]]"
_INITIAL = r"^\W*[A-Z]\."
# At the start of a sentence: a label, or a word of some language.
_OPENING_LETTER = r"^[A-Z][:)\]]|^\W*[EKOSUVWYZ]$"
_PUNCTUATION = pc.TrimOptions("!\"'(),.:;?[]*")

_FUNCTION_WORDS = {"", *ENGLISH.split()}
_SHOUTED = set(ENGLISH.upper().split()) - {*ACRONYMS.split(), "A", "I"}


def find_names(texts: pa.Array, pieces: pa.DictionaryArray, offsets: Array) -> tuple[Array, Array]:
    """The places of the pieces whose first word is such a name, and of those whose last is.

    Text m has the pieces from `offsets[m]`, as white space divides it.
    """
    capitalised = np.flatnonzero(~np.asarray(pc.ascii_is_lower(pieces.dictionary)))
    opens, closes = np.zeros((2, len(pieces.dictionary)), np.bool_)
    opens[capitalised], closes[capitalised] = (
        _match(pieces.dictionary.take(capitalised), pattern) for pattern in (_OPENS, _CLOSES)
    )
    if not (opens | closes).any():
        return np.empty(0, np.int64), np.empty(0, np.int64)
    ids = pieces.indices.to_numpy()
    places = np.flatnonzero((opens | closes).take(ids))
    owners = np.searchsorted(offsets, places, side="right") - 1

    def neighbours(step: int) -> pa.Array:
        is_outside = (places + step < offsets[owners]) | (places + step >= offsets[owners + 1])
        found = pa.array(ids.take(places + step, mode="clip"), mask=is_outside)
        return pieces.dictionary.take(found).fill_null("")

    before, own, after = map(neighbours, (-1, 0, 1))
    ends_sentence = _match(before, "^[a-z]") & _is_in(pc.ascii_lower(after), _FUNCTION_WORDS)
    is_initial = _match(own, _INITIAL) & ~ends_sentence
    is_first_word = _match(own, _OPENING_LETTER) & _match(before, r"(?:^|[.!?:])$")
    is_other = is_initial | is_first_word | _match(own, _LIST_ITEM)
    is_shouted = _is_loud(before) | _is_loud(after) | _are_all_capitals(texts, owners)
    places = places[~is_other & ~is_shouted]
    return places[opens[ids[places]]], places[closes[ids[places]]]


def _are_all_capitals(texts: pa.Array, chosen: Array) -> Array:
    distinct, places = np.unique(chosen, return_inverse=True)
    texts = texts.take(distinct)
    is_all = np.array(pc.utf8_is_upper(texts))
    is_all[is_all] = _match(texts.filter(is_all), r"[A-Z]{2},?\s+[A-Z]{2}")
    return is_all[places]


def _is_loud(pieces: pa.Array) -> Array:
    """In capitals, and no acronym."""
    return _match(pieces, r"^\W*[A-Z]{5,}\W*$") | _is_in(pieces, _SHOUTED)


def _is_in(pieces: pa.Array, words: set[str]) -> Array:
    return np.array(pc.is_in(pc.ascii_trim(pieces, options=_PUNCTUATION), pa.array(words)))


def _match(strings: pa.Array, pattern: str) -> Array:
    return np.array(pc.match_substring_regex(strings, pattern))
