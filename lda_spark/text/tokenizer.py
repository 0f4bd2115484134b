"""Arrow text to tokens.

Arrow splits the texts at white space and finds the distinct pieces. Only those go through the
slow, Unicode-aware steps, and every occurrence of a piece then takes its result.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lda_spark.errors import TaskError
from lda_spark.text.batch import TokenBatch
from lda_spark.text.capitals import find_names
from lda_spark.text.filtering import drop_boilerplate, drop_stop_phrases, drop_unwanted
from lda_spark.text.mending import mended
from lda_spark.text.phrases import join_phrases
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.rules import Rules
from lda_spark.text.words import EMPTY, LINE_END, PIECE_SIGN, TOO_LONG, find_words, mend_piece

MAX_DOCUMENT_LENGTH = 100_000_000
"""In characters, or in tokens where they come ready-made."""

MAX_TOKEN_LENGTH = 1000
"""For ready-made tokens, which may be whole names or phrases."""

NEEDS_TOKENS = (
    "This model was trained on ready-made tokens, so it doesn't know how to split text. "
    "Give it tokens made the same way (--tokens-column)."
)

_PUNCTUATION = pc.TrimOptions("!\"'(),.:;?[]{}*<>-")


def tokenize(content: pa.Array, recipe: TextRecipe) -> TokenBatch:
    """The tokens of texts (strings) or of ready-made token lists. A null has none."""
    if isinstance(content, pa.ChunkedArray):
        content = content.combine_chunks()
    if pa.types.is_list(content.type) or pa.types.is_large_list(content.type):
        return _take_tokens(content)
    if recipe.ready_made_tokens:
        raise TaskError(NEEDS_TOKENS)
    batch = drop_stop_phrases(split_texts(content, recipe.rules), recipe)
    if recipe.phrases:
        batch = join_phrases(batch, recipe.followers)
    return drop_boilerplate(drop_unwanted(batch, recipe), recipe)


def split_texts(texts: pa.Array, rules: Rules) -> TokenBatch:
    """Every word of the texts, stop words, numbers and URLs included."""
    texts, drops = mended(_checked(texts), rules)
    split = pc.ascii_split_whitespace(texts)
    pieces, offsets = split.values.dictionary_encode(), split.offsets.to_numpy()
    spellings = pieces.dictionary if rules.version == 1 else _mended_pieces(pieces.dictionary)
    # "Film", "film," and "(film)" need the slow steps only once.
    cores = pc.ascii_trim(pc.ascii_lower(spellings), options=_PUNCTUATION).dictionary_encode()
    by_core, places = _split_pieces(cores.dictionary, rules)
    lists = pa.LargeListArray.from_arrays(by_core.offsets, by_core.word_ids)
    lists = lists.take(places.take(cores.indices.to_numpy())).take(pieces.indices)
    starts = lists.offsets.to_numpy()
    batch = TokenBatch(by_core.words, lists.values.to_numpy(), starts.take(offsets), drops)
    if rules.version == 1:
        return batch
    opening, closing = find_names(texts, pieces, offsets)
    return replace(batch, capitals=np.union1d(starts[opening], starts[closing + 1] - 1))


def _checked(texts: pa.Array) -> pa.Array:
    texts = _valid(texts.cast(pa.large_string()).fill_null(""))
    if texts.nbytes > MAX_DOCUMENT_LENGTH:
        _check_length(pc.max(pc.utf8_length(texts)).as_py() or 0, "characters")
    return texts


def _mended_pieces(pieces: pa.Array) -> pa.Array:
    has_sign = pc.match_substring_regex(pieces, PIECE_SIGN)
    changed = pa.array(map(mend_piece, pieces.filter(has_sign).to_pylist()), pieces.type)
    return pc.replace_with_mask(pieces, has_sign, changed) if len(changed) else pieces


def _split_pieces(pieces: pa.Array, rules: Rules) -> tuple[TokenBatch, NDArray[np.int64]]:
    """A batch in which each piece is a document, and each piece's place in it."""
    is_plain = pc.ascii_is_alpha(pieces).to_numpy(zero_copy_only=False)
    plain, others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    places = np.empty(len(pieces), np.int64)
    places[np.concatenate([others, plain])] = np.arange(len(pieces))
    # The leading line end takes the id 0. A plain piece is its own word.
    found = find_words(LINE_END.join(["", *pieces.take(others).to_pylist(), ""]), rules)
    encoded = pa.concat_arrays([pa.array(found, pieces.type), pieces.take(plain)])
    encoded = encoded.dictionary_encode()
    ids = encoded.indices.to_numpy()
    ends = np.flatnonzero(ids == 0) - np.arange(len(others) + 1)
    offsets = np.concatenate([ends, ends[-1] + 1 + np.arange(len(plain))])
    words = encoded.dictionary[1:].cast(pa.string())
    return TokenBatch(words, ids[ids > 0] - 1, offsets), places


def _take_tokens(lists: pa.Array) -> TokenBatch:
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    _check_length(lengths.max(initial=0), "tokens")
    tokens = lists.flatten().cast(pa.large_string()).fill_null("").dictionary_encode()
    batch = TokenBatch(
        words=tokens.dictionary.cast(pa.string()),
        word_ids=tokens.indices.to_numpy(),
        offsets=np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]),
    )
    return batch.without(
        [
            TOO_LONG if len(word) > MAX_TOKEN_LENGTH else None if word else EMPTY
            for word in _valid(batch.words).to_pylist()
        ]
    )


def _valid(strings: pa.Array) -> pa.Array:
    try:
        strings.cast(pa.large_binary()).cast(pa.large_string())
    except pa.ArrowInvalid:
        raise TaskError(
            "The input's strings hold bytes that aren't UTF-8. Decode them before they are "
            "stored, or leave those rows out with --where."
        ) from None
    return strings


def _check_length(length: int, unit: str) -> None:
    if length > MAX_DOCUMENT_LENGTH:
        raise TaskError(
            f"A document has {length:,} {unit}, and the limit is {MAX_DOCUMENT_LENGTH:,}. "
            "Split it, or leave it out with --where."
        )
