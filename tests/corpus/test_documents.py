import pytest

from lda_spark.corpus.documents import CONTENT, select_documents
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings


@pytest.fixture(scope="module")
def table(spark):
    return spark.sql("""
        SELECT * FROM VALUES
            (7, 'Fish', 'chips', named_struct('note', 'peas'), array('A'), 2024),
            (7, NULL, 'rice', NULL, NULL, 2025),
            (NULL, NULL, NULL, NULL, NULL, NULL)
        AS t(ID, `The Title`, `review.body`, extra, words, year)
    """)


def select(frame, **columns):
    return select_documents(frame, ColumnSettings(**columns))


def test_columns_are_found_in_any_style_and_ids_are_carried_as_they_are(table):
    documents = select(table, text_column=["the_title", "review.body"], keep_columns="Year")
    assert documents.frame.dtypes == [("id", "int"), ("year", "int"), (CONTENT, "string")]
    assert list(map(tuple, documents.frame.collect())) == [
        (7, 2024, "Fish\n\nchips"),
        (7, 2025, "rice"),
        (None, None, ""),
    ]


def test_text_may_be_a_field_of_a_struct(table):
    assert select(table, text_column="extra.note").frame.first()[CONTENT] == "peas"


def test_a_tokens_column_needs_no_flag_where_there_is_no_text(table):
    assert select(table.withColumnRenamed("words", "tokens")).tokenised


def test_made_up_ids_are_announced(table):
    documents = select(table.drop("ID"), tokens_column="words")
    assert len({row.id for row in documents.frame.collect()}) == 3
    assert "--id-column" in documents.notes[0]


def test_a_column_that_cannot_be_carried_is_refused_before_any_work(table):
    aged = table.selectExpr("*", "make_ym_interval(1, 2) as age")
    with pytest.raises(UserError, match="'age' is interval year to month"):
        select(aged, tokens_column="words", keep_columns="age")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "no column 'text'. Its columns are 'ID', 'The Title'.*--text-column"),
        ({"text_column": "words"}, "use --tokens-column"),
        ({"text_column": "year"}, "needs a string"),
        ({"tokens_column": "the title"}, "use --text-column"),
        ({"tokens_column": "words", "text_column": "the title"}, "not both"),
        ({"tokens_column": "words", "id_column": "key"}, "no column 'key'.*--id-column"),
        ({"tokens_column": "words", "keep_columns": "id"}, "its own column 'id'"),
    ],
)
def test_a_wrong_column_names_the_flag(table, columns, message):
    with pytest.raises(UserError, match=message):
        select(table, **columns)
