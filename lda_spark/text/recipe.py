"""Everything that decides a text's tokens. A model stores it, so that scoring repeats it."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from lda_spark.errors import UserError
from lda_spark.text.batch import Dropped
from lda_spark.text.languages import AUTO, detect_languages, language_codes, stop_words_of
from lda_spark.text.runs import RunSet
from lda_spark.text.words import LINE_END, SINGLE_CHARACTER, STOP_WORD, find_words, flaw

if TYPE_CHECKING:
    from lda_spark.settings.text import TextSettings

RULES_VERSION = 1
"""Raise it with any change to the code that gives some text other tokens."""


@dataclass(frozen=True)
class TextRecipe:
    languages: tuple[str, ...] = ()

    stop_words: frozenset[str] = frozenset()
    """Left out of every document: the English list and the user's."""

    language_lists: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The other languages' stop words, for the documents that use them."""

    phrases: frozenset[tuple[str, str]] = frozenset()
    ready_made_tokens: bool = False

    boilerplate: RunSet | None = None
    """The repeated passages that are left out. With None, none are looked for either."""

    counts_copies_once: bool = False

    awaits_languages: bool = False
    """Whether the corpus's own languages are still to be added. Never true of a model's recipe."""

    @classmethod
    def for_tokens(cls) -> Self:
        """The recipe of a model trained on ready-made tokens. It refuses raw text."""
        return cls(ready_made_tokens=True)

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
        codes = detect_languages(counts, tokens) if self.awaits_languages else []
        return replace(self.with_languages(codes), awaits_languages=False)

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
        return Dropped(word, STOP_WORD) if word in self.stop_words else flaw(word)

    def judge_in(self, language: str, word: str) -> Dropped | None:
        if word in self.language_lists[language]:
            return Dropped(word, STOP_WORD)
        # A lone character is often a noun in Japanese, and mostly a function word in Chinese.
        return Dropped(word, SINGLE_CHARACTER) if language == "zh" and len(word) == 1 else None

    def to_json(self) -> dict[str, Any]:
        runs = self.boilerplate
        return {
            "rules_version": RULES_VERSION,
            "ready_made_tokens": self.ready_made_tokens,
            "languages": list(self.languages),
            "stop_words": sorted(self.stop_words),
            "language_lists": {code: sorted(own) for code, own in self.language_lists.items()},
            "phrases": sorted(map(list, self.phrases)),
            "boilerplate": None if runs is None else base64.b64encode(runs.packed).decode(),
            "counts_copies_once": self.counts_copies_once,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        if stored["rules_version"] != RULES_VERSION:
            raise UserError(
                f"The model splits text by version {stored['rules_version']} of the rules, and "
                f"this release by version {RULES_VERSION}. Use the release that trained it."
            )
        runs = stored.get("boilerplate")
        return cls(
            languages=tuple(stored["languages"]),
            stop_words=frozenset(stored["stop_words"]),
            language_lists={
                code: frozenset(own) for code, own in stored.get("language_lists", {}).items()
            },
            phrases=frozenset((first, second) for first, second in stored["phrases"]),
            ready_made_tokens=stored["ready_made_tokens"],
            boilerplate=None if runs is None else RunSet(base64.b64decode(runs)),
            counts_copies_once=stored.get("counts_copies_once", False),
        )


def starting_recipe(settings: TextSettings, user_stop_words: Sequence[str] = ()) -> TextRecipe:
    """The recipe before the corpus is seen: no detected languages and no phrases yet."""
    entries = [line for line in user_stop_words if not line.startswith(("# ", "##"))]
    own = frozenset(find_words(LINE_END.join(entries))) - {LINE_END}
    recipe = TextRecipe(
        stop_words=own,
        boilerplate=None if settings.keep_boilerplate else RunSet(),
        counts_copies_once=not settings.keep_copies,
        awaits_languages=AUTO in map(str.lower, settings.language),
    )
    return recipe.with_languages(language_codes(settings.language))
