"""Stop words by language, and which languages a corpus is written in."""

from collections.abc import Iterable, Mapping
from functools import cache

from lda_spark.errors import UserError
from lda_spark.text.cleaning import normalise
from lda_spark.text.rules import RULES_VERSION, Rules
from lda_spark.text.spelling import respell
from lda_spark.text.stop_lists import COMMONEST, CONTENT_WORDS, ENGLISH, MISSING_WORDS

AUTO = "auto"


_COMMONEST_IN_ENGLISH = frozenset({"the", "and", "of", "to", "for", "with", "that", "on", "at"})


def _spellings(lines: str, code: str) -> frozenset[str]:
    """As a corpus has them before its languages are known, and after."""
    both = Rules(), Rules.of(RULES_VERSION, {code}, set())
    return frozenset("\n".join(respell(normalise(lines), rules) for rules in both).split("\n"))


@cache
def commonest_words_of(code: str, version: int = RULES_VERSION) -> frozenset[str]:
    lines = "\n".join(COMMONEST.get(code, "").split())
    return (frozenset(normalise(lines).split()) if version == 1 else _spellings(lines, code)) - {""}


COMMONEST_WORDS = _COMMONEST_IN_ENGLISH.union(*map(commonest_words_of, COMMONEST))
"""The words whose counts `detect_languages` and `is_minor` need."""

_NAMES = {
    "arabic": "ar", "chinese": "zh", "czech": "cs", "danish": "da", "dutch": "nl",
    "english": "en", "finnish": "fi", "french": "fr", "german": "de", "greek": "el",
    "hebrew": "he", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "italian": "it",
    "japanese": "ja", "korean": "ko", "norwegian": "no", "persian": "fa", "polish": "pl",
    "portuguese": "pt", "romanian": "ro", "russian": "ru", "spanish": "es", "swedish": "sv",
    "thai": "th", "turkish": "tr", "ukrainian": "uk", "vietnamese": "vi",
}  # fmt: skip


def _known_codes() -> list[str]:
    import stopwordsiso  # Lazily: executors and scoring get their stop words from the recipe.

    return sorted(stopwordsiso.langs())


def language_codes(names: Iterable[str]) -> list[str]:
    """The codes that `--language` names. `auto` starts from English."""
    codes = []
    for name in names:
        code = name.lower().replace("_", "-").partition("-")[0]
        code = "en" if code == AUTO else _NAMES.get(code, code)
        if code == "none":
            continue
        if code not in _known_codes():
            raise UserError(
                f"--language: there are no stop words for {name!r}. Use auto, none, your own "
                f"list (--stop-words), or some of: {', '.join(_known_codes())}."
            )
        codes.append(code)
    return sorted(set(codes))


@cache
def stop_words_of(code: str) -> frozenset[str]:
    if code == "en":
        return frozenset(ENGLISH.split())
    import stopwordsiso

    added = f"{MISSING_WORDS.get(code, '')} {COMMONEST.get(code, '')}".split()
    listed = _spellings("\n".join([*stopwordsiso.stopwords(code), *added]), code)
    words = listed - _spellings("\n".join(CONTENT_WORDS.get(code, "").split()), code)
    # An entry of several words never matches a token, and its parts may be content words.
    return frozenset(word for word in words if word and " " not in word and not word.isdigit())


def is_minor(code: str, counts: Mapping[str, int]) -> bool:
    """Whether the corpus has more English than this language."""
    own, english = (
        sum(counts.get(word, 0) for word in words)
        for words in (commonest_words_of(code) - stop_words_of("en"), _COMMONEST_IN_ENGLISH)
    )
    return own < english


def detect_languages(counts: Mapping[str, int], tokens: int) -> list[str]:
    """The languages besides English that about 2% of a corpus is in, the strongest first.

    The whole lists can't tell: Breton's has "war" and "bad", and Danish's "dog" and "fire".
    Each word counts for one language only, so Spanish doesn't bring Portuguese along.
    """
    frequent = {word for word, count in counts.items() if 2500 * count >= tokens}
    unexplained = frequent - stop_words_of("en")
    found: list[str] = []
    while True:
        hits = {code: commonest_words_of(code) & unexplained for code in COMMONEST}
        code = max(
            hits, key=lambda code: (len(hits[code]), sum(map(counts.__getitem__, hits[code])))
        )
        is_varied = len(hits[code]) >= min(6, 3 + tokens // 200)
        if not is_varied or 200 * sum(counts[word] for word in hits[code]) < tokens:
            return found
        found.append(code)
        unexplained -= stop_words_of(code)
