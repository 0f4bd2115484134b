"""What a word is, and which words are left out."""

import regex

from lda_spark.text.batch import Dropped
from lda_spark.text.cleaning import normalise
from lda_spark.text.segmenting import insert_spaces

MAX_WORD_LENGTH = 100
LINE_END = "\n"

STOP_WORD = "stop word"
SINGLE_CHARACTER = "single character"
NUMBER = Dropped("<number>", "number")
URL = Dropped("<url>", "URL")
ADDRESS = Dropped("<e-mail>", "e-mail address")
TOO_LONG = Dropped("<too long>", "too long")
MARKUP = Dropped("<html>", "HTML tag")
BOILERPLATE = Dropped("<boilerplate>", "boilerplate")
EMPTY = Dropped("<empty>", "empty token")

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_HOST = r"[a-z0-9][a-z0-9-]{0,62}+(?:\.[a-z0-9-]{1,63}){0,6}"
# Base64 holds "+" and "/", which would cut it into pieces short enough to pass for words.
_BLOB = r"(?=[a-z+/]{0,200}+[0-9])[a-z0-9+/]{60,}+"
_ELISION = r"(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:de|ne|a|da|su)ll|un|quest)'(?=[aeiouyhà-öù-üœ])"
_CLITIC = r"'(?:s|re|ve|ll|d|m)\b"
_TOKEN = regex.compile(
    rf"""(?|
        (\n | \p{{L}}++(?=[ \n]))  # the usual case first
      | ((?:[a-z][a-z0-9]{{1,9}}://|www\.)\S++)
      | (\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.[\w-]++)++)
      | ({_HOST}\.(?:[a-z]{{2,6}}/\S*+|(?:com|org|edu|gov)\b(?:[./?:]\S*+)?))
      | ({_BLOB})
      | (\p{{L}}(?:\.\p{{L}}\b)++ | [cf]\#(?!\w) | [cg]\+\+)  # u.s, c# and c++
      | (?:{_ELISION})?({_LETTERS}(?:(?!{_CLITIC})[-_']{_LETTERS})*+)(?:{_CLITIC})?
    )""",
    regex.VERBOSE,
)
_IS_BLOB = regex.compile(_BLOB).fullmatch
_IS_URL = regex.compile(r"/|\.\w\w|\w\w\.").search
_HAS_LETTER = regex.compile(r"\p{L}").search
_IS_IDEOGRAPH = regex.compile(r"\p{Ideographic}").match


def find_words(lines: str) -> list[str]:
    """The normalised words of some lines, with a `LINE_END` for each line break.

    URLs and the like come out whole, for `flaw`. No line affects the words of another.
    """
    words: list[str] = _TOKEN.findall(insert_spaces(normalise(lines)))
    return words


def flaw(word: str) -> Dropped | None:
    """Why one of `find_words`' results is no word in any language, or None if it is one."""
    if not word.isalpha():
        if "@" in word and "/" not in word:
            return ADDRESS
        if _IS_BLOB(word):
            return TOO_LONG
        if _IS_URL(word):
            return URL
        if not _HAS_LETTER(word):
            return NUMBER
    if len(word) > MAX_WORD_LENGTH:
        return TOO_LONG
    if len(word) == 1 and not _IS_IDEOGRAPH(word):
        return Dropped(word, SINGLE_CHARACTER)
    return None
