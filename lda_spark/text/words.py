"""What a word is, and which words are left out."""

from functools import cache

import regex

from lda_spark.text.batch import Dropped
from lda_spark.text.cleaning import normalise
from lda_spark.text.rules import Rules
from lda_spark.text.segmenting import insert_spaces
from lda_spark.text.spelling import respell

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
HANDLE = Dropped("<handle>", "handle")
RETWEET = Dropped("<retweet>", "retweet mark")
PLACEHOLDER = Dropped("<placeholder>", "placeholder")
COPYRIGHT = Dropped("<copyright>", "copyright notice")
STOP_PHRASE = Dropped("<stop phrase>", "stop phrase")
EMPTY = Dropped("<empty>", "empty token")

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_HOST = r"[a-z0-9][a-z0-9-]{0,62}+(?:\.[a-z0-9-]{1,63}){0,6}"
# Base64 holds "+" and "/", which would cut it into pieces short enough to pass for words.
_BLOB = r"(?=[a-z+/]{0,200}+[0-9])[a-z0-9+/]{60,}+"
_ELISION = r"(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:de|ne|a|da|su)ll|un|quest)'(?=[aeiouyhà-öù-üœ])"
_CLITIC = r"'(?:s|re|ve|ll|d|m)\b"
_NAME = r"[a-z][a-z0-9]{0,20}+\.js|(?:asp|vb|ado|ml)?\.net"
_DOMAINS = {
    1: "[a-z]{2,6}",
    2: "(?:[a-z]{2}|com|org|net|edu|gov|mil|int|info|biz|app|dev|xyz|news|blog|site|link|wiki)",
}
_SINCE_2 = rf"| (?<![\w.])(@\w++(?!@)) | (?<![\w.])({_NAME})\b(?!\.\w)"
_IS_NAME = regex.compile(_NAME).fullmatch
_IS_SYLLABLE = regex.compile(r"\p{Hangul_Syllable_Type=LV}|\p{Hangul_Syllable_Type=LVT}").match
_IS_BLOB = regex.compile(_BLOB).fullmatch
_IS_URL = regex.compile(r"/|\.\w\w|\w\w\.").search
_HAS_LETTER = regex.compile(r"\p{L}").search
is_ideograph = regex.compile(r"\p{Ideographic}").match


# What a piece of text between spaces needs before its case and its outer punctuation go.
PIECE_SIGN = (
    r"\.[A-Z\x{c0}-\x{42f}][a-z\x{df}-\x{45f}]"
    r"|^\W?\.N(?:ET|et)|^/?u/|^h[htps:/]*(?:…|\.\.\.)$|^@.+@"
)
_IS_LINK = regex.compile(r"://|(?i:www\.)|@|\.[a-z]{2,3}/").search
_SENTENCE_END = regex.compile(r"\.(?<=\p{Ll}.)(?=\p{Lu}\p{Ll})(?!(?:Com|Org|Net|Edu|Gov|Js)\b)")
_CUT_OFF_LINK = regex.compile(r"h(?:tt?|ttps?:?/?/?)?(?:…|\.\.\.)").fullmatch
_USER = regex.compile(r"^/?u/(?=\w{3})|^@(?=\w++@)")
# A dot that survives trimming, and that normalising makes a plain one.
_LEADING_DOT = "\u2024"
_DOT_NET = regex.compile(r"^\PL?\K\.(?=N(?:ET|et)\b)")


def mend_piece(piece: str) -> str:
    if _CUT_OFF_LINK(piece):
        return "http://cut"
    piece = _DOT_NET.sub(_LEADING_DOT, piece)
    piece = _USER.sub(lambda found: "" if found[0] == "@" else "@", piece)
    return piece if _IS_LINK(piece) else _SENTENCE_END.sub(". ", piece)


@cache
def _token(version: int) -> regex.Pattern[str]:
    return regex.compile(
        rf"""(?|
            (\n | \p{{L}}++(?=[ \n]))  # the usual case first
          | ((?:[a-z][a-z0-9]{{1,9}}://|www\.)\S++)
          | (\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.[\w-]++)++)
          {_SINCE_2 * (version > 1)}
          | ({_HOST}\.(?:{_DOMAINS[version]}/\S*+|(?:com|org|edu|gov)\b(?:[./?:]\S*+)?))
          | ({_BLOB})
          | (\p{{L}}(?:\.\p{{L}}\b)++ | [cf]\#(?!\w) | [cg]\+\+)  # u.s, c# and c++
          | (?:{_ELISION})?({_LETTERS}(?:(?!{_CLITIC})[-_']{_LETTERS})*+)(?:{_CLITIC})?
        )""",
        regex.VERBOSE,
    )


def find_words(lines: str, rules: Rules) -> list[str]:
    """The normalised words of some lines, with a `LINE_END` for each line break.

    URLs and the like come out whole, for `flaw`. No line affects the words of another.
    """
    spelled = respell(normalise(lines), rules)
    words: list[str] = _token(rules.version).findall(insert_spaces(spelled))
    return words


def flaw(word: str, version: int) -> Dropped | None:
    """Why one of `find_words`' results is no word in any language, or None if it is one."""
    if not word.isalpha():
        if word[0] == "@":
            return HANDLE
        if "@" in word and "/" not in word:
            return ADDRESS
        if _IS_BLOB(word):
            return TOO_LONG
        if _IS_URL(word) and not _IS_NAME(word):
            return URL
        if not _HAS_LETTER(word):
            return NUMBER
    if len(word) > MAX_WORD_LENGTH:
        return TOO_LONG
    if len(word) == 1 and not is_ideograph(word) and not (version > 1 and _IS_SYLLABLE(word)):
        return Dropped(word, SINGLE_CHARACTER)
    return None
