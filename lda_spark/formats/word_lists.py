"""Small files with a word on each line."""

import re

from lda_spark.errors import UserError
from lda_spark.formats.text_files import UNDECODED, naming_faults, open_text
from lda_spark.store.locations import Location

_WITH_A_NUMBER = re.compile(r"\d+[\s,;:]+\S.*|.*\S[\s,;:]+\d+")


def read_word_list(file: Location, flag: str, encoding: str = "utf-8") -> list[str]:
    """The stripped lines of the file that `flag` names."""
    with naming_faults(f"{flag}: {file}"), file.open() as raw:
        lines = [line.strip() for line in open_text(raw, file.name, encoding)]
    for number, line in enumerate(lines, 1):
        if UNDECODED in line or "\0" in line:
            raise UserError(
                f"{flag}: line {number} of {file} isn't {encoding.upper()}. "
                "Save the file in that encoding."
            )
    return lines


def read_vocabulary(file: Location, encoding: str) -> list[str]:
    """The words of a bag-of-words corpus, in the order of their numbers."""
    words = read_word_list(file, "--vocabulary", encoding)
    while words and not words[-1]:
        words.pop()
    if not words:
        raise UserError(f"--vocabulary: {file} is empty.")
    if "" in words:
        raise UserError(
            f"--vocabulary: line {words.index('') + 1} of {file} is blank. A word's line "
            "is its number, so the words after it would be in doubt."
        )
    numbered = [word for word in words if _WITH_A_NUMBER.fullmatch(word) and not word.isdigit()]
    if 2 * len(numbered) > len(words):
        raise UserError(
            f"--vocabulary: the lines of {file} hold numbers beside their words, as in "
            f"{numbered[0]!r}. Save the words alone, one on each line, in the order of their ids."
        )
    return words
