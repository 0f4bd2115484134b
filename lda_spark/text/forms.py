"""Which words are forms of one word, such as law and laws. It affects only what is shown."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

lazy import simplemma
lazy from simplemma.strategies import DefaultStrategy
lazy from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

_DICTIONARIES = {"no": "nb", "hr": "hbs"}
# A dictionary gives a form one lemma, so "lives" is only a verb there, and "arms" has no singular.
_PLURALS = {
    "en": ((r"(?<=\w\w[^isu])(?<!^new)s$", ""), ("ves$", "f"), ("ves$", "fe")),
    "de": ((r"(?<=\w{3}e)n$", ""),),
}


def first_forms(words: Sequence[str], languages: Sequence[str], count: int) -> list[int]:
    """The places of the first so many words that are no form of an earlier one."""
    firsts = (
        place for place, first in enumerate(leading_forms(words, languages)) if first == place
    )
    return list(islice(firsts, count))


def leading_forms(words: Sequence[str], languages: Sequence[str]) -> Iterator[int]:
    """For each word, the place of the first that it is a form of, which may be itself."""
    seen: dict[str, int] = {}
    for place, word in enumerate(words):
        lemmas = _lemmas(word, tuple(languages))
        first = min(seen.get(lemma, place) for lemma in lemmas)
        seen |= dict.fromkeys(lemmas, first)
        yield first


@lru_cache(100_000)
def _lemmas(word: str, languages: tuple[str, ...]) -> frozenset[str]:
    """With the word itself. Case was folded, and a dictionary may know it only with a capital."""
    before, joint, last = word.rpartition("_" if "_" in word else "-")
    codes = {_DICTIONARIES.get(code, code) for code in languages}
    found = {last}
    for code in codes & SUPPORTED_LANGUAGES if codes and last else ():
        found |= {re.sub(ending, singular, last) for ending, singular in _PLURALS.get(code, ())}
        spellings = {last, "ß".join(last.rsplit("ss", 1))} if code == "de" else {last}
        for spelling in spellings | set(map(str.capitalize, spellings)):
            found.add(_lemmatizer().lemmatize(spelling, code).casefold())
    return frozenset(before + joint + lemma for lemma in found)


@cache
def _lemmatizer() -> simplemma.Lemmatizer:
    """Reading a dictionary where it lies is the quicker way to a few hundred words."""
    strategy = DefaultStrategy(dictionary_factory=LOW_MEMORY_DICTIONARY_FACTORY)
    return simplemma.Lemmatizer(lemmatization_strategy=strategy)
