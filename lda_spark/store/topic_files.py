"""The small files in which users say something of each topic: its name, or its seed words."""

import csv
import io
import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from lda_spark.errors import UserError
from lda_spark.store.locations import Location

MAX_BYTES = 5_000_000
MAX_NAME_LENGTH = 200

Entry = tuple[str, list[str]]
"""A topic's id or name, and what is said of it."""

_SEPARATORS = ",;\t"
_TOPIC_ID = re.compile(r"(?i)(?:topic[ _]?)?(\d{1,9})(?:\.0+)?")
_LINE = re.compile(r"([^:：=\t]+)[:：=\t](.*)")


def read_names_file(file: Location) -> dict[int, str]:
    names: dict[int, str] = {}
    for key, values in _entries(file, "--names", ("topic",), ("name", "label")):
        found = _TOPIC_ID.fullmatch(key)
        if not found:
            raise UserError(f"--names: {file} has {key[:40]!r} where a topic's number belongs.")
        if len(values) > 1:
            raise UserError(f"--names: {file} has several values for topic {key}. Quote its name.")
        name = "".join(values)
        if names.setdefault(int(found[1]), name) != name:
            raise UserError(f"--names: {file} gives topic {key} two names.")
    return names


def read_seed_words_file(file: Location) -> dict[str, list[str]]:
    """A name may come up several times, as in a table with a row for each word."""
    seeds: dict[str, list[str]] = {}
    headings = ("name", "topic", "label"), ("words", "word", "seeds", "seed", "seed words")
    for key, values in _entries(file, "--seed-words", *headings):
        words = [word.strip() for value in values for word in re.split("[,;，、]", value)]
        if not key or not any(words):
            raise UserError(
                f"--seed-words: {file} has an entry that lacks a name or words: "
                f"{' '.join([key, *values])[:60]!r}."
            )
        seeds.setdefault(tidy_name(key, "--seed-words"), []).extend(filter(None, words))
    return seeds


def tidy_name(name: str, flag: str) -> str:
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"{flag}: a name has {len(name):,} characters, past {MAX_NAME_LENGTH}.")
    return " ".join(unicodedata.normalize("NFC", name).split())


def _entries(
    file: Location, flag: str, key_headings: tuple[str, ...], value_headings: tuple[str, ...]
) -> list[Entry]:
    try:
        data = file.read()
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is past the limit of {MAX_BYTES:,} bytes")
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
        match PurePosixPath(file.name).suffix.lower():
            case _ if "\0" in text:
                raise UnicodeError
            case ".json":
                parsed = _of_object(json.loads(text, object_pairs_hook=_without_repeats))
            case ".toml":
                parsed = _of_object(tomllib.loads(text))
            case ".csv" | ".tsv":
                parsed = _of_table(text, key_headings, value_headings)
            case _:
                parsed = _of_lines(text)
        entries = [
            (key.strip(), [v.strip() for v in values if v.strip()]) for key, values in parsed
        ]
    except FileNotFoundError:
        raise UserError(f"{flag}: there is nothing at {file}.") from None
    except UnicodeError:
        raise UserError(f"{flag}: {file} isn't UTF-8. Save it in that encoding.") from None
    except (OSError, ValueError, RecursionError, csv.Error) as error:
        raise UserError(f"{flag}: {file} can't be read: {error}.") from None
    if not entries:
        raise UserError(f"{flag}: {file} lists no topic.")
    return entries


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"it has {key!r} twice")
    return found


def _of_object(parsed: object) -> Iterator[Entry]:
    if isinstance(parsed, dict) and isinstance(parsed.get("names"), dict):
        parsed = parsed["names"]
    if isinstance(parsed, list) and all(isinstance(name, str) for name in parsed):
        parsed = dict(enumerate(parsed))
    if not isinstance(parsed, dict):
        raise ValueError("it must have a key for each topic")
    for key, value in parsed.items():
        values = [] if value is None else value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            raise ValueError(f"the value of {key!r} isn't text")
        yield str(key), values


def _of_table(
    text: str, key_headings: tuple[str, ...], value_headings: tuple[str, ...]
) -> Iterator[Entry]:
    """The header shows the separator. Without one, it is the first in most lines."""
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        for number, row in enumerate(rows):
            headings = [re.sub(r"[ _]id$", "", c.strip().lower()).replace("_", " ") for c in row]
            keys = [headings.index(name) for name in key_headings if name in headings]
            values = [headings.index(name) for name in value_headings if name in headings]
            if keys and values:
                body = (cells + [""] * len(row) for cells in rows[number + 1 :] if cells != row)
                return ((cells[keys[0]], [cells[values[0]], *cells[len(row) :]]) for cells in body)
    firsts = re.findall(r"(?m)^[^,;\t\n]*([,;\t])", re.sub(r'"[^"]*"', "", text))
    return ((row[0], row[1:]) for row in _rows(text, max(_SEPARATORS, key=firsts.count)))


def _rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [row for row in rows if any(cell.strip() for cell in row)]


def _of_lines(text: str) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("# "):
            found = _LINE.fullmatch(line.lstrip())
            if not found:
                raise ValueError(f"line {number} has no colon after the topic")
            yield found[1], [found[2]]
