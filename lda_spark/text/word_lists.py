"""What the lines of a user's list of words mean."""

from collections.abc import Iterable

import regex

from lda_spark.text.rules import Rules
from lda_spark.text.spelling import as_turkish
from lda_spark.text.words import LINE_END, find_words, mend_piece

_REMARK = regex.compile(r"^#(?:[ #]|$).*|\s#\s.*|(?:^|\s)\|.*")
_BETWEEN_ENTRIES = regex.compile(r"[,;|\t，、]")
_LONGEST_LONE_PHRASE = 4
_ALL_SPELLINGS = (
    Rules(),
    Rules(has_turkish=True),
    Rules(has_romanian=True, has_persian_letters=True),
)


def entries_of(lines: Iterable[str]) -> set[tuple[str, ...]]:
    """Each entry's words, in every spelling that the corpus's languages may call for."""
    entries = [
        entry.strip()
        for line in lines
        for entry in _BETWEEN_ENTRIES.split(_REMARK.sub("", line.replace(LINE_END, " ")))
        if entry.strip()
    ]
    if len(entries) == 1 and len(entries[0].split()) > _LONGEST_LONE_PHRASE:
        entries = entries[0].split()
    if not entries:
        return set()
    entries = [" ".join(map(mend_piece, entry.split())) for entry in entries]
    found: set[tuple[str, ...]] = set()
    for rules in _ALL_SPELLINGS:
        spelled = (
            e if e.isascii() or not rules.has_turkish else as_turkish(rules, e) for e in entries
        )
        words = " ".join(find_words(LINE_END.join(spelled), rules))
        found |= {tuple(entry.split()) for entry in words.split(LINE_END)}
    return found - {()}
