import pyarrow as pa
import pytest

import lda_spark
from lda_spark.corpus.documents import CONTENT, select_documents
from lda_spark.engines.embedded.engine import EmbeddedEngine
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings

TABLE = pa.table(
    {
        "ID": pa.array([7, 7, None], pa.int32()),
        "The Title": ["Fish", None, None],
        "review.body": ["chips", "rice", None],
        "extra": [{"note": "peas"}, None, None],
        "words": [["A"], None, None],
        "year": [2024, 2025, None],
    }
)


def select(table, **columns):
    return select_documents(EmbeddedEngine().from_arrow(table), ColumnSettings(**columns))


def rows_of(documents):
    return pa.Table.from_batches(documents.batches().collect())


def test_columns_are_found_in_any_style_and_ids_are_carried_as_they_are():
    rows = rows_of(select(TABLE, text_column=["the_title", "review.body"], keep_columns="Year"))
    assert rows.schema == pa.schema({"id": pa.int32(), "year": pa.int64(), CONTENT: pa.string()})
    assert [tuple(row.values()) for row in rows.to_pylist()] == [
        (7, 2024, "Fish\n\nchips"),
        (7, 2025, "rice"),
        (None, None, None),
    ]


def test_text_may_be_a_field_of_a_struct():
    assert rows_of(select(TABLE, text_column="extra.note"))[CONTENT][0].as_py() == "peas"


def test_a_tokens_column_needs_no_flag_where_there_is_no_text():
    assert select(TABLE.rename_columns({"words": "tokens"})).tokenised


def test_made_up_ids_are_announced():
    documents = select(TABLE.drop_columns("ID"), tokens_column="words")
    assert len(rows_of(documents)["id"].unique()) == 3
    assert "--id-column" in documents.notes[0]


def test_a_column_that_cannot_be_carried_is_refused_before_any_work(spark):
    aged = spark.sql("select 'fish' as text, make_ym_interval(1, 2) as age")
    with pytest.raises(UserError, match="'age' is interval year to month"):
        lda_spark.train(aged, topics=2, keep_columns="age")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "no column 'text'. Its columns are 'ID', 'The Title'.*--text-column"),
        ({"text_column": "year"}, "needs a string"),
        ({"tokens_column": "the title"}, "use --text-column"),
        ({"tokens_column": "words", "text_column": "the title"}, "not both"),
        ({"tokens_column": "words", "id_column": "key"}, "no column 'key'.*--id-column"),
        ({"tokens_column": "words", "keep_columns": "id"}, "its own column 'id'"),
    ],
)
def test_a_wrong_column_names_the_flag(columns, message):
    with pytest.raises(UserError, match=message):
        select(TABLE, **columns)
