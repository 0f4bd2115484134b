"""One spelling for the words that people write in two ways."""

import unicodedata

import regex

from lda_spark.text.rules import Rules

_OPTIONAL_MARKS = regex.compile(
    r"""[\u0591-\u05c7\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed\u0730-\u074a]
        (?<=\p{Mn})                              # vowels in Hebrew, Arabic and Syriac
      | [\u0300\u0301](?<=\p{Cyrillic}.)         # stress
      | \u093c(?<=[कखगजफ].)                      # the dot of sounds that Hindi has borrowed
    """,
    regex.VERBOSE,
)
# Greek capitals are written without accents, so only a spelling without them can match.
_LETTERS = dict(zip("ёѐѝάέήίόύώΐΰأإٱىţ", "ееиαεηιουωϊϋااايț", strict=True))
_ROMANIAN = {"ş": "ș"}
_PERSIAN = {"ي": "ی", "ك": "ک"}
_TONES = "\u0300\u0301\u0303\u0309\u0323"
# Vietnamese puts the tone on either of a syllable's last two vowels: hoà and hòa.
_TONE_ON_FIRST = {
    unicodedata.normalize("NFC", first + second + tone): unicodedata.normalize(
        "NFC", first + tone + second
    )
    for first, second in ("oa", "oe", "uy")
    for tone in _TONES
}
_TONE_ON_LAST = regex.compile(
    rf"\b(?:[cknpt]?h|ng?|tr|[dđlstx])?\K(?:{'|'.join(_TONE_ON_FIRST)})\b"
)

_TURKISH_SIGN = regex.compile(r"[çğıöşüÇĞİÖŞÜ]|\b(?:ve|bir|bu|ile|VE|BU)\b")
_OTHER_SIGN = regex.compile(r"(?i)\b(?:the|and|with|from|und|ist|les|des)\b")
_TURKISH_ENDING = regex.compile(r"['’](?<=\w.)\p{L}++")


def respell(text: str, rules: Rules) -> str:
    """Of normalised text."""
    if rules.version == 1 or text.isascii():
        return text
    text = _OPTIONAL_MARKS.sub("", text)
    letters = _LETTERS | (_ROMANIAN if rules.has_romanian else {})
    for old, new in (letters | (_PERSIAN if rules.has_persian_letters else {})).items():
        text = text.replace(old, new)
    if any(pair in text for pair in _TONE_ON_FIRST):
        text = _TONE_ON_LAST.sub(lambda found: _TONE_ON_FIRST[found[0]], text)
    return text


def as_turkish(rules: Rules, text: str) -> str:
    """If it is Turkish, with Unicode's Turkish small letter for I, and names without endings."""
    if _OTHER_SIGN.search(text) or not (rules.is_turkish or _TURKISH_SIGN.search(text)):
        return text
    return _TURKISH_ENDING.sub("", unicodedata.normalize("NFC", text).replace("I", "ı"))
