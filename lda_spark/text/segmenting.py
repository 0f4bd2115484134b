"""Spaces between the words of scripts that are written without them.

The breakers are imported on first use, since most corpora never need their dictionaries.
"""

from collections.abc import Iterator

import regex

from lda_spark.text.cleaning import UNSPACED

_RUN = regex.compile(rf"([{UNSPACED}][{UNSPACED}\p{{M}}]*+)")
_ONLY_HAN = regex.compile(r"\p{Han}++").fullmatch


def insert_spaces(text: str) -> str:
    """The text with spaces around the words of unspaced scripts. Each line stands alone."""
    if text.isascii() or not _RUN.search(text):
        return text
    lines = [_RUN.split(line) for line in text.split("\n")]
    for_icu = []
    for parts in lines:
        if _is_simplified_chinese("".join(parts[1::2])):
            parts[1::2] = _break_chinese(parts[1::2])
        else:
            for_icu.append(parts)
    broken = _break_others([run for parts in for_icu for run in parts[1::2]])
    for parts in for_icu:
        parts[1::2] = [next(broken) for _ in parts[1::2]]
    return "\n".join(map(" ".join, lines))


def _is_simplified_chinese(characters: str) -> bool:
    """Japanese has kana, and a third of Traditional Chinese lies outside GB2312."""
    if not _ONLY_HAN(characters):
        return False
    return len(characters.encode("gb2312", "ignore")) / 2 >= 0.9 * len(characters)


def _break_chinese(runs: list[str]) -> list[str]:
    # ICU cuts many modern words and names into single characters, and takes three times as long.
    import rjieba

    return [" ".join(rjieba.cut(run)) for run in runs]


def _break_others(runs: list[str]) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    # One breaker serves all the runs: making one costs more than breaking a sentence.
    yield from " ".join(WordBreaker("\n".join(runs), "en")).split("\n")
