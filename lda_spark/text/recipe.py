"""Everything that decides a text's tokens. A model stores it, so that scoring repeats it."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.text.batch import Dropped
from lda_spark.text.languages import (
    AUTO,
    detect_languages,
    is_minor,
    language_codes,
    stop_words_of,
)
from lda_spark.text.rules import RULES_VERSION, Rules
from lda_spark.text.runs import RunSet, in_boilerplate, runs_from, word_hashes
from lda_spark.text.stop_lists import ACRONYMS
from lda_spark.text.word_lists import entries_of
from lda_spark.text.words import SINGLE_CHARACTER, STOP_WORD, flaw, is_ideograph

if TYPE_CHECKING:
    from lda_spark.settings.text import TextSettings

_CAPITALS = frozenset([*ACRONYMS.lower().split(), *"bcdefghjklmnopqrstuvwxyz"])


@dataclass(frozen=True)
class TextRecipe:
    rules_version: int = RULES_VERSION
    languages: tuple[str, ...] = ()

    minor_languages: tuple[str, ...] = ()
    """Those that the corpus has less of than English. A text needs a sure sign to be in one."""

    stop_words: frozenset[str] = frozenset()
    """Left out of every document: the English list and the user's."""

    language_lists: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The other languages' stop words, for the documents that use them."""

    stop_phrases: frozenset[tuple[str, ...]] = frozenset()

    acronyms: frozenset[str] = frozenset()
    """Stop words and single letters that stay where they are written in capitals."""

    keep_words: frozenset[str] = frozenset()
    """No filter takes them."""

    phrases: frozenset[tuple[str, str]] = frozenset()
    ready_made_tokens: bool = False

    boilerplate: RunSet | None = None
    """The repeated passages that are left out. With None, none are looked for either."""

    counts_copies_once: bool = False

    awaits_languages: bool = False
    """Whether `with_languages_of` is still to come. Never true of a model's recipe."""

    detects_languages: bool = False

    @classmethod
    def for_tokens(cls, keep_words: Iterable[str] = ()) -> Self:
        """The recipe of a model trained on ready-made tokens. It refuses raw text."""
        return cls(ready_made_tokens=True, keep_words=frozenset(keep_words) - {""})

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.rules_version, set(self.languages), set(self.minor_languages))

    def with_languages(self, codes: Iterable[str]) -> Self:
        added = [code for code in codes if code not in self.languages]
        lists = {code: stop_words_of(code) for code in added}
        return replace(
            self,
            languages=(*self.languages, *added),
            stop_words=self.stop_words.union(lists.pop("en", ())),
            language_lists={**self.language_lists, **lists},
        )

    def with_languages_of(self, counts: Mapping[str, int], tokens: int) -> Self:
        """`counts` are those of `COMMONEST_WORDS` among so many tokens."""
        if not self.awaits_languages:
            return self
        known = self.with_languages(detect_languages(counts, tokens) * self.detects_languages)
        minor = tuple(code for code in known.language_lists if is_minor(code, counts))
        return replace(
            known, minor_languages=minor, awaits_languages=False, detects_languages=False
        )

    @cached_property
    def stop_runs(self) -> dict[int, RunSet]:
        """The stop phrases, by their number of words."""
        runs = {}
        for length in set(map(len, self.stop_phrases)):
            words = [word for each in self.stop_phrases if len(each) == length for word in each]
            starts = np.arange(0, len(words), length)
            runs[length] = RunSet.of(runs_from(word_hashes(pa.array(words)), starts, length))
        return runs

    def in_boilerplate(self, tokens: Array, offsets: Array) -> Array:
        """Which of some documents' `tokens`, given as word hashes, go as boilerplate."""
        is_lost = in_boilerplate(self.boilerplate or RunSet(), tokens, offsets)
        return self.unless_kept(is_lost, tokens)

    def unless_kept(self, is_lost: Array, tokens: Array) -> Array:
        if self.keep_words:
            kept = word_hashes(pa.array(self.keep_words, pa.string()))
            is_lost[is_lost] = ~np.isin(tokens[is_lost], kept)
        return is_lost

    @cached_property
    def followers(self) -> dict[str, set[str]]:
        """For each word of any phrase, the words that make a phrase after it."""
        followers: dict[str, set[str]] = {word: set() for pair in self.phrases for word in pair}
        for first, second in self.phrases:
            followers[first].add(second)
        return followers

    def judge(self, word: str) -> Dropped | None:
        """Why a word of raw text may be left out, or None if it never is."""
        in_languages = (self.judge_in(code, word) for code in self.language_lists)
        return self.judge_anywhere(word) or next(filter(None, in_languages), None)

    def judge_anywhere(self, word: str) -> Dropped | None:
        if word in self.keep_words:
            return None
        return (
            Dropped(word, STOP_WORD) if word in self.stop_words else flaw(word, self.rules_version)
        )

    def judge_in(self, language: str, word: str) -> Dropped | None:
        if word in self.keep_words:
            return None
        if word in self.language_lists[language]:
            return Dropped(word, STOP_WORD)
        # A lone character is often a noun in Japanese, and mostly a function word in Chinese.
        is_lone = language == "zh" and len(word) == 1 and is_ideograph(word)
        return Dropped(word, SINGLE_CHARACTER) if is_lone else None

    def to_json(self) -> dict[str, Any]:
        runs = self.boilerplate
        return {
            "rules_version": self.rules_version,
            "ready_made_tokens": self.ready_made_tokens,
            "languages": list(self.languages),
            "minor_languages": list(self.minor_languages),
            "stop_words": sorted(self.stop_words),
            "stop_phrases": sorted(map(list, self.stop_phrases)),
            "acronyms": sorted(self.acronyms),
            "keep_words": sorted(self.keep_words),
            "language_lists": {code: sorted(own) for code, own in self.language_lists.items()},
            "phrases": sorted(map(list, self.phrases)),
            "boilerplate": None if runs is None else base64.b64encode(runs.packed).decode(),
            "counts_copies_once": self.counts_copies_once,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        if stored["rules_version"] not in range(1, RULES_VERSION + 1):
            raise UserError(
                f"The model splits text by version {stored['rules_version']} of the rules, and "
                f"this release knows 1 to {RULES_VERSION}. Use the release that trained it."
            )
        runs = stored.get("boilerplate")
        return cls(
            rules_version=stored["rules_version"],
            languages=tuple(stored["languages"]),
            minor_languages=tuple(stored.get("minor_languages", ())),
            stop_phrases=frozenset(map(tuple, stored.get("stop_phrases", ()))),
            acronyms=frozenset(stored.get("acronyms", ())),
            keep_words=frozenset(stored.get("keep_words", ())),
            stop_words=frozenset(stored["stop_words"]),
            language_lists={
                code: frozenset(own) for code, own in stored.get("language_lists", {}).items()
            },
            phrases=frozenset((first, second) for first, second in stored["phrases"]),
            ready_made_tokens=stored["ready_made_tokens"],
            boilerplate=None if runs is None else RunSet(base64.b64decode(runs)),
            counts_copies_once=stored.get("counts_copies_once", False),
        )


def starting_recipe(
    settings: TextSettings, stop_list: Sequence[str] = (), keep_list: Sequence[str] = ()
) -> TextRecipe:
    """The recipe before the corpus is seen, from the settings and the lines of the user's lists."""
    stopped, codes = entries_of(stop_list), language_codes(settings.language)
    own = frozenset(entry[0] for entry in stopped if len(entry) == 1)
    detects = AUTO in map(str.lower, settings.language)
    recipe = TextRecipe(
        stop_words=own,
        stop_phrases=frozenset(entry for entry in stopped if len(entry) > 1),
        acronyms=_CAPITALS - own,
        keep_words=frozenset(word for entry in entries_of(keep_list) for word in entry),
        boilerplate=None if settings.keep_boilerplate else RunSet(),
        counts_copies_once=not settings.keep_copies,
        awaits_languages=detects or ("en" in codes and len(codes) > 1),
        detects_languages=detects,
    )
    return recipe.with_languages(codes)
