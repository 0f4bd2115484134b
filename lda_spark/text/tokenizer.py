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
from lda_spark.text.cleaning import strip_markup, unwrap
from lda_spark.text.filtering import drop_unwanted
from lda_spark.text.phrases import join_phrases
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import in_boilerplate, word_hashes
from lda_spark.text.words import BOILERPLATE, EMPTY, LINE_END, MARKUP, TOO_LONG, find_words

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
    batch = split_texts(content)
    if recipe.phrases:
        batch = join_phrases(batch, recipe.followers)
    batch = drop_unwanted(batch, recipe)
    if recipe.boilerplate:
        tokens = word_hashes(batch.words).take(batch.word_ids)
        is_lost = in_boilerplate(recipe.boilerplate, tokens, batch.offsets)
        batch = batch.without([BOILERPLATE] * len(batch.words), where=is_lost)
    return batch


def split_texts(texts: pa.Array) -> TokenBatch:
    """Every word of the texts, stop words, numbers and URLs included."""
    cleaned, tags = [], 0
    for text in _decoded(texts):
        _check_length(len(text or ""), "characters")
        text, found = strip_markup(text or "")
        cleaned.append(unwrap(text))
        tags += found
    split = pc.ascii_split_whitespace(pa.array(cleaned, pa.large_string()))
    pieces = split.values.dictionary_encode()
    # "Film", "film," and "(film)" need the slow steps only once.
    cores = pc.ascii_trim(pc.ascii_lower(pieces.dictionary), options=_PUNCTUATION)
    cores = cores.dictionary_encode()
    by_core, places = _split_pieces(cores.dictionary)
    core_ids = places.take(cores.indices.to_numpy())
    by_piece = _concatenate(by_core, core_ids, np.arange(len(core_ids) + 1))
    batch = _concatenate(by_piece, pieces.indices.to_numpy(), split.offsets.to_numpy())
    return replace(batch, drops={MARKUP: tags}) if tags else batch


def _split_pieces(pieces: pa.Array) -> tuple[TokenBatch, NDArray[np.int64]]:
    """A batch in which each piece is a document, and each piece's place in it."""
    is_plain = pc.ascii_is_alpha(pieces).to_numpy(zero_copy_only=False)
    plain, others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    places = np.empty(len(pieces), np.int64)
    places[np.concatenate([others, plain])] = np.arange(len(pieces))
    # The leading line end takes the id 0. A plain piece is its own word.
    found = find_words(LINE_END.join(["", *pieces.take(others).to_pylist(), ""]))
    encoded = pa.concat_arrays([pa.array(found, pieces.type), pieces.take(plain)])
    encoded = encoded.dictionary_encode()
    ids = encoded.indices.to_numpy()
    ends = np.flatnonzero(ids == 0) - np.arange(len(others) + 1)
    offsets = np.concatenate([ends, ends[-1] + 1 + np.arange(len(plain))])
    words = encoded.dictionary[1:].cast(pa.string())
    return TokenBatch(words, ids[ids > 0] - 1, offsets), places


def _concatenate(
    parts: TokenBatch, part_ids: NDArray[np.integer], offsets: NDArray[np.integer]
) -> TokenBatch:
    """A batch whose document m strings together `part_ids[offsets[m]:offsets[m + 1]]`."""
    lists = pa.LargeListArray.from_arrays(parts.offsets, parts.word_ids).take(part_ids)
    new_offsets = lists.offsets.to_numpy().take(offsets)
    return TokenBatch(parts.words, lists.values.to_numpy(), new_offsets)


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
            for word in _decoded(batch.words)
        ]
    )


def _decoded(strings: pa.Array) -> list[str]:
    try:
        decoded: list[str] = strings.to_pylist()
    except UnicodeDecodeError:
        raise TaskError(
            "The input's strings hold bytes that aren't UTF-8. Decode them before they are "
            "stored, or leave those rows out with --where."
        ) from None
    return decoded


def _check_length(length: int, unit: str) -> None:
    if length > MAX_DOCUMENT_LENGTH:
        raise TaskError(
            f"A document has {length:,} {unit}, and the limit is {MAX_DOCUMENT_LENGTH:,}. "
            "Split it, or leave it out with --where."
        )
