"""The user's stop words, words to keep and seed words, from a file or as Python values."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from lda_spark.errors import UserError
from lda_spark.formats.word_lists import read_word_list
from lda_spark.runs.job import Job, is_path
from lda_spark.settings.base import flag
from lda_spark.store.topic_files import read_seed_words_file, tidy_name


def without_values(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a flag could give: a list or a model in place of a path is left out."""
    plain = dict(settings)
    for name in plain.keys() & {"stop_words", "keep_words", "seed_words", "align_to"}:
        plain[name] = os.fspath(plain[name]) if is_path(plain[name]) else None
    return plain


def word_lists_of(job: Job) -> tuple[list[str], list[str]]:
    """The lines of the stop words, and those of the words to keep."""

    def lines(setting: str) -> list[str]:
        given = job.settings.get(setting)
        if is_path(given):
            return read_word_list(job.input_file(given), flag(setting))
        return [] if given is None else _words(given, setting)

    return lines("stop_words"), lines("keep_words")


def seed_words_of(job: Job) -> dict[str, list[str]]:
    given = job.settings.get("seed_words")
    if is_path(given):
        return read_seed_words_file(job.input_file(given))
    if given is not None and not isinstance(given, Mapping):
        raise UserError('seed_words is a path, or a dict such as {"sport": ["goal", "match"]}.')
    seeds = {
        tidy_name(str(name), "seed_words"): _words(words, f"seed_words[{name!r}]")
        for name, words in (given or {}).items()
    }
    if not all(seeds) or not all(seeds.values()):
        raise UserError("seed_words has an entry that lacks a name or words.")
    return seeds


def _words(given: object, name: str) -> list[str]:
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [None]
    if not all(isinstance(word, str) for word in words):
        raise UserError(f"{name} must be a list of words.")
    return list(map(str, words))
