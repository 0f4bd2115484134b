"""Undoing what saving, printing and publishing did to a text.

Each repair has a pattern in Arrow's syntax that finds the texts that may need it. The others never
reach Python, where threads would have to take turns. Arrow compiles a pattern on every call, and
Unicode's classes would take it milliseconds.
"""

from collections.abc import Callable
from typing import NamedTuple

import regex

from lda_spark.text.batch import Dropped
from lda_spark.text.words import COPYRIGHT, PLACEHOLDER, RETWEET


class Repair(NamedTuple):
    sign: str
    apply: Callable[[str], tuple[str, int]]
    """The mended text, and the number of things that went."""

    counted_as: Dropped | None = None


_WITH_BACKSLASH = regex.compile(r"(?<!\S)(?=[^\s\\]*+\\)\S++")
_PATH = regex.compile(r"(?<!\w)[A-Za-z]:\\(?![nr][\\A-Z])|^\W?\\\\[^\\nr]|\\[A-Za-mo-qsvwyz]")
_TEX = (
    "nabla|ne|neg|neq|newcommand|newline|noindent|nonumber|not|notin|nu|rangle|ref|rho|right"
    "|rightarrow|rm|tan|tanh|tau|text[a-z]{0,2}|theta|tilde|times|to|top|triangle|tt"
)
_ESCAPE = regex.compile(rf"\\++(?:(?!(?:{_TEX})(?![a-z]))[nrt]|u([0-9a-fA-F]{{4}})|x[aA]0)")
_CELL_ESCAPE = regex.compile(r"_x00([01][0-9A-Fa-f])_")


def _unescape(text: str) -> tuple[str, int]:
    """Line breaks that were saved as \\n or _x000D_. Paths and TeX's commands aren't those."""

    def character(escape: regex.Match[str]) -> str:
        code = int(escape[1], 16) if escape[1] else ord("\n" if escape[0][-1] in "nr" else " ")
        return " " if 0xD800 <= code < 0xE000 else chr(code)

    def piece(found: regex.Match[str]) -> str:
        return found[0] if _PATH.search(found[0]) else _ESCAPE.sub(character, found[0])

    text = _CELL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return _WITH_BACKSLASH.sub(piece, text), 0


_ENDINGS = (
    "[a-z]?[aiu]?[st]ions?|[a-z]?ings?|[a-z]?it(?:y|ies)|[a-z]?[ae]nces?|[a-z]?ical(?:ly)?|"
    "ments?|mental|ness|[st]ives?|tures?|tional|[ai]?bles?|ly|ed|ers?|est|ous|ogy|ful|ung|keit|heit"
)
# The short words among those that `_ENDINGS` matches.
_WORDS = (
    "king|kings|ring|rings|sing|sings|wing|wings|city|cities|pity|dance|dances|hence|fence|able"
)
_ENDING = rf"(?!(?:{_WORDS}|[nm][ao]tions?)\b)(?:{_ENDINGS})\b"
_IS_ENDING = regex.compile(_ENDING).match
_BROKEN = regex.compile(
    rf"""([-‐\xad])(?<=(?<![\p{{L}}])(?P<first>\p{{L}}{{2,40}}).)
        (?: [ \t]*+(?:\r\n?|\n)[ \t]*+ | (?<=\xad)[ ] | [ ](?={_ENDING}) )
        (?=(?P<second>[\p{{L}}\p{{N}}]++))""",
    regex.VERBOSE,
)
_BEFORE_HYPHENS = frozenset(
    """all cross decision double far first full half high highly ill large long low middle near non
    one open real second self short single small so state third three two user well""".split()  # noqa: SIM905
)
_CONJUNCTIONS = frozenset({"and", "or", "to", "und", "oder", "bzw", "sowie", "en", "och", "og"})


def _join_broken_words(text: str) -> tuple[str, int]:
    """A hyphen at the end of a line goes, unless the word looks like a compound."""

    def joint(found: regex.Match[str]) -> str:
        first, second = found["first"], found["second"]
        if found[1] == "\xad":
            return ""
        if second in _CONJUNCTIONS:
            return found[0]
        if _IS_ENDING(second):
            return ""
        start, end = found.start("first"), found.end("second")
        is_compound = (
            first.lower() in _BEFORE_HYPHENS
            or "-" in (text[start - 1 : start], text[end : end + 1].strip() and text[end])
            or second[0].isdigit()
            or first[-1].isupper() != second[0].isupper()
        )
        return "-" * is_compound

    return _BROKEN.sub(joint, text), 0


_NO_TEXT = (
    r"no (?:abstract|description|summary|text|content|title)(?: is)?(?: available| provided)?"
    r"|abstract (?:not |un)available"
)
_IN_BRACKETS = rf"\[ ?(?:deleted|removed)(?: by [a-z]+)? ?\]|[\[<] ?(?:{_NO_TEXT})\.? ?[\]>]"
_WHOLE_TEXT = rf"^\s*(?:{_NO_TEXT}|#?n/a|nan|null|<na>)\.?\s*$"
_PLACEHOLDER = regex.compile(rf"(?i){_IN_BRACKETS}|{_WHOLE_TEXT}")

_YEAR = r"(?:19|20)\d\d"
_NOTICE = regex.compile(
    rf"""(?<![^\s(.])(?:(?:Crown[ ])?(?i:copyright):?[ ]?(?:©|\([cC]\)|(?={_YEAR}\b))
                      | ©(?=[ ]?[\p{{Lu}}\d]) | \([cC]\)(?=[ ]?{_YEAR}[ ,]++\p{{Lu}}))
        (?&sentence)
        (?:[ ]++(?i:all[ ]rights[ ]reserved\.?
                  | (?:published[ ]by|licensee|this[ ]is[ ]an[ ]open[- ]access)(?&sentence)))*+
        (?(DEFINE)(?P<sentence>
            [^\n]{{0,200}}?
            (?: \b(?:Ltd|Inc|LLC|GmbH|B\.V)\b\.?(?=[ ]++\p{{Lu}})
              | (?<!\b\p{{Lu}})\.(?=\s) | (?=\n|$))
        ))""",
    regex.VERBOSE,
)

ESCAPES = Repair(r"\\[nrtux]|_x00[01]", _unescape)
BROKEN_WORDS = Repair(rf"[^\s-][-‐](?:[ \t]*[\r\n]| (?:{_ENDINGS})\b)|\xad\s", _join_broken_words)
PLACEHOLDERS = Repair(
    rf"(?i:{_IN_BRACKETS}|{_WHOLE_TEXT})", lambda text: _PLACEHOLDER.subn(" ", text), PLACEHOLDER
)
NOTICES = Repair(
    r"©|(?i:copyright:? ?[(12]|\(c\) ?[12])", lambda text: _NOTICE.subn(" ", text), COPYRIGHT
)
RETWEETS = Repair(r"RT:? ?@", lambda text: regex.subn(r"\bRT:? ?(?=@\w)", " ", text), RETWEET)
