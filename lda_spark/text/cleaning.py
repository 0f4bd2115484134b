"""Steps on whole texts that come before words are cut out: markup, line wraps and spelling."""

import html
import re
import unicodedata
from functools import cache

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words, as the inside of a character class."""

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,32}[mK]")
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,32};)")
# No part may run past the next opening of its own kind, which keeps the search linear when nothing
# is closed.
_TAG = r"""<(?:
    (script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1\s*>
  | !--(?:[^<-]++|-(?!->)|<(?!!--))*+-->
  | (?:!doctype|\?xml)[^<>]*+>
  | /?[a-z][a-z0-9]*+(?:[:-][a-z0-9]++)*+(?:ATTRIBUTES|\s*+/?)>
)"""
_FLAGS = "allowfullscreen|async|checked|controls|defer|disabled|hidden|noshade|nowrap|selected"
_ATTRIBUTES = {
    1: r"\s[\w\s:-]*+=[^<>]*+",
    # Well-formed ones, or any with a quoted value. So "x<y and n = 30, aged >65" stays text.
    2: rf"""(?:\s++(?:[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')|=[^\s<>]++)|{_FLAGS}))++\s*+/?
          | \s[\w\s:-]*+(?<=\w)=\\?["'“”][^<>]*+""",
}


@cache
def _markup(version: int) -> regex.Pattern[str]:
    pattern = _TAG.replace("ATTRIBUTES", _ATTRIBUTES[version])
    return regex.compile(pattern, regex.VERBOSE | regex.IGNORECASE)


_WRAP = regex.compile(rf"[ \t]?\n(?<=[{UNSPACED}][ \t]?\n)(?=[{UNSPACED}])")
_INVISIBLE = regex.compile(r"[[\p{Default_Ignorable_Code_Point}\u0640]--\u200b]", regex.V1)
_LAST_SIGMA = regex.compile(r"σ(?<=\p{L}σ)(?![\p{L}\p{M}])")
_BEFORE_FOLDING = {"™": " ", "´": "'", "’": "'", "ʼ": "'", "‐": "-", "‑": "-"}
# Folding splits these letters in two, and the word breaker's dictionaries have them whole.
_AFTER_FOLDING = {"i\u0307": "i", "\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}


def strip_markup(text: str, version: int) -> tuple[str, int]:
    """The text with its HTML entities resolved and its tags gone, and the number of tags."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), text)
    return _markup(version).subn(" ", text) if "<" in text else (text, 0)


def unwrap(text: str) -> str:
    """Join the lines of unspaced scripts, which are wrapped in the middle of a word."""
    if text.isascii():
        return text
    return _WRAP.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def normalise(text: str) -> str:
    """One spelling for every case, width and composition of accents."""
    if text.isascii():
        return text.lower()
    for old, new in _BEFORE_FOLDING.items():
        text = text.replace(old, new)
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFC", text.casefold())
    for old, new in _AFTER_FOLDING.items():
        text = text.replace(old, new)
    return _LAST_SIGMA.sub("ς", text) if "σ" in text else text
