"""Which rules a text is read by. A model keeps to those that it was trained with."""

from dataclasses import dataclass

RULES_VERSION = 2
"""Raise it with any change that gives some text other tokens, and keep the earlier rules."""


@dataclass(frozen=True)
class Rules:
    version: int = RULES_VERSION

    is_turkish: bool = False
    """Whether a text with nothing to tell its language by is Turkish."""

    has_turkish: bool = False
    has_romanian: bool = False
    has_persian_letters: bool = False

    @staticmethod
    def of(version: int, languages: set[str], minor: set[str]) -> Rules:
        """Where two languages spell a letter differently, it is left as it is."""
        if version == 1:
            return Rules(version)
        return Rules(
            version,
            is_turkish="tr" in languages - minor,
            has_turkish="tr" in languages,
            has_romanian="ro" in languages and "tr" not in languages,
            has_persian_letters=bool({"fa", "ur"} & languages) and "ar" not in languages,
        )
