"""The passage of a document that best shows a topic."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from lda_spark.analysis.texts import Content
from lda_spark.model.model import Model

_BYTES = 420
_LEAST_PROBABILITY = 0.5
# From Thai on, scripts may run their words together.
_INSIDE_A_WORD = re.compile(r"[^\W\u0e00-\U0010ffff]{2}")


def excerpt_of(model: Model, content: Content, topic: int) -> list[str]:
    """In pieces: every second one is a word that `explain` gives mostly to the topic."""
    words = {
        word["word"]
        for word in model.explain(content)
        for entry in word["topics"]
        if entry["topic"] == topic and entry["probability"] > _LEAST_PROBABILITY
    }
    return excerpt(content if isinstance(content, str) else " ".join(content), sorted(words))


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
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    choices = "|".join(re.escape(word).replace("_", "[_ ]") for word in longest_first) or "(?!)"
    spans = (match.span() for match in re.finditer(choices, text, re.IGNORECASE))
    return [
        span for span in spans if not any(at and _INSIDE_A_WORD.match(text, at - 1) for at in span)
    ]
