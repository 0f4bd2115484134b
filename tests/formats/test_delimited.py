import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.formats.delimited import Dialect, parse_delimited
from lda_spark.formats.text_files import BadFile, BadRow, open_text

CLEAN = 'id,text\n007,"Fish, ""chips""\nand peas"\n8,café\n'
ROWS = [["007", 'Fish, "chips"\nand peas'], ["8", "café"]]


def parse(content, encoding="utf-8", columns=("id", "text"), **options):
    raw = content if isinstance(content, bytes) else content.encode(encoding)
    dialect = Dialect.from_options(["text"], options, tabs=False)
    rows = parse_delimited(open_text(io.BytesIO(raw), "a.csv", encoding), dialect, columns, ["id"])
    return [row if isinstance(row, BadRow) else row[1] for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("id,text", " ID ,Text"),
        CLEAN.replace("\n8", "\n\n,\n8") + ",\n\n",
        "Reviews of 2024\n\n" + CLEAN,
        '"Reviews, by text",\nExported by:,Accounts\n,\n' + CLEAN,
        CLEAN.replace("\n8", "\nid,text\n8"),
        'sep=;\nid;text\n007;"Fish, ""chips""\nand peas"\n8;café\n',
        'id\ttext\n007\t"Fish, ""chips""\nand peas"\n8\tcafé\n',
        'id, text\n007, "Fish, ""chips""\nand peas"\n8, café\n',
        ',kind,text,id\n0,text,"Fish, ""chips""\nand peas",007\n1,text,café,8\n',
        'id,text,,\n007,"Fish, ""chips""\nand peas",,\n8,café\n',
    ],
)
def test_ordinary_savings_give_the_same_rows(content):
    assert parse(content) == ROWS


@pytest.mark.parametrize("encoding", ["windows-1252", "GB18030", "UTF-16"])
def test_another_encoding_is_read_when_named_and_never_guessed(encoding):
    assert parse(CLEAN, encoding) == ROWS
    try:
        problem = parse(CLEAN.encode(encoding))[-1].problem
    except BadFile as error:
        problem = str(error)
    assert "--encoding" in problem


def test_a_row_of_the_wrong_width_is_bad_and_the_rest_are_read():
    wide, short, good = parse("id,text\n1,fish, chips\n2\n3,peas\n")
    assert (wide.line, short.line, good) == (2, 3, ["3", "peas"])
    assert "3 fields where the header has 2" in wide.problem


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,"never closed\n2,fish\n', "line 2 starts a row that can't be read"),
        ('id,text\n1,"say \\"hi\\" now"\n', "escape="),
        ("id,body\n1,fish\n", "'id', 'body'. Name the right column with --text-column"),
        ("key,kind,body\n1,text,fish\n", "no header with the column 'text'"),
        ("id,text,text\n1,fish,chips\n", "several columns that could be 'text'"),
        ("text\nfish\n", "lacks the column 'id'"),
    ],
)
def test_a_file_in_doubt_names_the_cause(content, message):
    with pytest.raises(BadFile, match=message):
        parse(content)


def test_read_options_settle_other_quoting():
    assert parse('id,text\n1,"say \\"hi\\""\n', escape="\\") == [["1", 'say "hi"']]
    assert parse('id\ttext\n1\t"Hi" she said\n', quote="") == [["1", '"Hi" she said']]
    assert parse("id:text\n1:a,b\n", sep=":") == [["1", "a,b"]]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text(st.sampled_from("ab é,;\t|\"'\\\n"), max_size=12), max_size=40),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_saves_comes_back(texts, delimiter, quoting):
    rows = [[f"{number:03}", text or None] for number, text in enumerate(texts)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows([["id", "text"], *rows])
    # Lines with tabs inside quotes could as well be rows, unless the user says that it quotes.
    is_in_doubt = delimiter == "\t" and any("\t" in text.partition("\n")[2] for text in texts)
    assert parse(saved.getvalue(), **({"quote": '"'} if is_in_doubt else {})) == rows
