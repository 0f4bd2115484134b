"""The passage of a document that best shows a topic."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import batched, pairwise

import numpy as np
import pyarrow as pa

from lda_spark.analysis.texts import ScoredDocument, Texts
from lda_spark.model.explanation import words_of_topic
from lda_spark.model.model import Model

_BYTES = 420
_TEXTS_AT_ONCE = 500
_ALIKE = str.maketrans({"_": " ", "’": "'", "ı": "i", "ى": "ي", "ی": "ي", "ک": "ك"})
# From Thai on, scripts may run their words together.
_INSIDE_A_WORD = re.compile(r"[^\W\u0e00-\U0010ffff]{2}")


def excerpts_of(model: Model, texts: Texts) -> dict[ScoredDocument, list[str]]:
    """In pieces: every second one is a word that `explain` gives mostly to the document's topic."""
    found = {}
    for documents in batched(texts, _TEXTS_AT_ONCE, strict=False):
        bags = model.vocabulary.bags(pa.array([texts[document] for document in documents]))
        own = words_of_topic(bags, np.array([each.topic for each in documents]), model.weigher)
        for document, (start, end) in zip(documents, pairwise(own.offsets), strict=True):
            words = [model.vocabulary.words[word] for word in np.unique(own.words[start:end])]
            text = texts[document]
            found[document] = excerpt(text if isinstance(text, str) else " ".join(text), words)
    return found


def loosely(text: str) -> str:
    """Without case or accents, so that a text matches the model's spelling. See query.js."""
    if text.isascii():
        return text.lower().replace("_", " ")
    return "".join(map(_loose_letter, text))


@cache
def _loose_letter(letter: str) -> str:
    parts = unicodedata.normalize("NFKD", letter.casefold()).lower().translate(_ALIKE)
    return unicodedata.normalize(
        "NFC", "".join(p for p in parts if unicodedata.category(p) != "Mn")
    )


def excerpt(text: str, words: Sequence[str]) -> list[str]:
    """The stretch that is richest in the words, in pieces: every second one is such a word."""
    text = " ".join(text.split())
    # By bytes, since a Chinese character says about as much as three letters.
    width = _BYTES * len(text) // max(1, len(text.encode()))
    found = _find(text, words)
    starts = [start for start, _ in found]
    richest = max(
        range(len(found)), key=lambda i: bisect_left(starts, starts[i] + width * 0.8) - i, default=0
    )
    start = max(0, min((starts[richest] if found else 0) - width // 8, len(text) - width))
    end = min(len(text), start + width)
    if start > 0:
        start = max(start, text.find(" ", start, start + width // 8) + 1)
    if end < len(text) and (space := text.rfind(" ", end - width // 10, end)) > 0:
        end = space
    cuts = [cut for span in found if start <= span[0] and span[1] <= end for cut in span]
    pieces = [text[a:b] for a, b in zip([start, *cuts], [*cuts, end], strict=True)]
    pieces[0] = "… " * (start > 0) + pieces[0]
    pieces[-1] += " …" * (end < len(text))
    return pieces


def _find(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Of two that overlap, the earlier and then the longer."""
    loose, spans = loosely(text), []
    lengths = 1 if text.isascii() else [len(_loose_letter(letter)) for letter in text]
    places = [*np.repeat(np.arange(len(text)), lengths).tolist(), len(text)]
    for word in filter(None, map(loosely, words)):
        at = -1
        while (at := loose.find(word, at + 1)) >= 0:
            ends = at, at + len(word)
            if not any(end and _INSIDE_A_WORD.match(loose, end - 1) for end in ends):
                spans.append((places[at], places[at + len(word)]))
    found: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not found or start >= found[-1][1]:
            found.append((start, end))
    return found
