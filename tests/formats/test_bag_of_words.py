import io
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.formats import bag_of_words
from lda_spark.formats.bag_of_words import parse_ldac, parse_uci
from lda_spark.formats.text_files import BadFile, BadRow

WORDS = ["ant", "bee", "cat", "dog"]
corpora = st.lists(st.dictionaries(st.integers(0, 3), st.integers(1, 5)), max_size=8)
spaces = st.sampled_from([" ", "\t", "  "])
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def as_uci(corpus, space=" "):
    entries = [(m + 1, w + 1, n) for m, bag in enumerate(corpus) for w, n in bag.items()]
    lines = [[len(corpus)], [len(WORDS)], [len(entries)], *entries]
    return "".join(space.join(map(str, line)) + "\n" for line in lines)


def as_ldac(corpus, space=" "):
    lines = ([str(len(bag)), *(f"{w}:{n}" for w, n in bag.items())] for bag in corpus)
    return "".join(space.join(line) + "\n" for line in lines)


def read(parser, text):
    return list(parser(io.StringIO(text), WORDS))


@seeded
@given(corpora, spaces, st.integers(1, 9), st.sampled_from(["\n", " \n", "\n\n"]))
def test_both_formats_give_back_every_document(corpus, space, lines_at_once, line_end):
    expected = [{WORDS[word]: count for word, count in bag.items()} for bag in corpus]
    with patch.object(bag_of_words, "_LINES_AT_ONCE", lines_at_once):
        uci = read(parse_uci, as_uci(corpus, space).replace("\n", line_end))
    ldac = read(parse_ldac, as_ldac(corpus, space).replace("\n", line_end))
    assert [values[0] for _, values in uci] == list(range(1, len(corpus) + 1))
    assert [Counter(values[-1]) for _, values in uci] == expected
    assert [Counter(values[-1]) for _, values in ldac] == expected


@seeded
@given(corpora, st.integers(0, 200), st.text("0123456789 :-.x\n", max_size=3), st.integers(0, 3))
def test_a_damaged_file_is_refused_or_gives_words_of_the_vocabulary(corpus, place, junk, cut):
    for parser, text in ((parse_uci, as_uci(corpus)), (parse_ldac, as_ldac(corpus))):
        at = place % (len(text) + 1)
        try:
            rows = read(parser, text[:at] + junk + text[at + cut :])
        except BadFile:
            continue
        assert all(isinstance(row, BadRow) or set(row[1][-1]) <= set(WORDS) for row in rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 1\n", "starts with three lines"),
        ("1\n9\n1\n1 1 1\n", "announces 9 words, and --vocabulary has 4"),
        ("1\n4\n2\n1 1 1\n", "may be cut off"),
        ("1\n4\n1\n1 0 1\n", "line 4 has a word outside 1 to 4"),
        ("1\n4\n1\n2 1 1\n", "line 4 has a document outside 1 to 1"),
        ("2\n4\n2\n2 1 1\n\n1 1 1\n", "line 6 is out of order"),
        ("1\n4\n1\n1 1 0.5\n", "line 4 isn't 'document word count'"),
        ("1\n4\n1\n1 1 -1\n", "negative count"),
        ("1\n4\n1\n1 1 999999999999\n", "the limit for a document"),
        ("999999999999\n4\n1\n1 1 1\n", "may be damaged"),
    ],
)
def test_bad_uci_names_the_cause(text, message):
    with pytest.raises(BadFile, match=message):
        read(parse_uci, text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2 0:1", "announces 2 words and has 1"),
        ("1 4:1", "words 0 to 3"),
        ("1 0:1.5", "isn't LDA-C"),
        ("1 0:999999999999", "the limit for a document"),
    ],
)
def test_a_bad_ldac_line_spoils_only_itself(line, message):
    bad, good = read(parse_ldac, f"{line}\n1 2:2\n")
    assert bad.line == 1
    assert message in bad.problem
    assert good == (2, [["cat", "cat"]])
