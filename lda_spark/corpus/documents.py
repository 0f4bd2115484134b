"""From the user's table to the columns that the job needs."""

from dataclasses import dataclass

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BinaryType, DataType, MapType, NullType, StructType

from lda_spark.engines.spark.frames import arrow_schema
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, matching, quoted
from lda_spark.settings.source import ColumnSettings

CONTENT = "_content"
RESERVED: tuple[str, ...]
RESERVED = ("id", "model_id", "tokens", "top_topic", "weights", "top_topics", CONTENT)
RESERVED += ("weights_lower", "weights_upper", "top_topic_name")
"""The columns of doc_topics, which a kept column can't be named after."""

_NOTES, _ORIGIN = "lda_spark.notes", "lda_spark.origin"
# A blank line, so that a title's last word is never taken for a wrapped one.
_BETWEEN_COLUMNS = "\n\n"


@dataclass(frozen=True)
class Documents:
    frame: DataFrame
    """`id` in the caller's type, the kept columns, and `CONTENT`: string or array<string>."""

    kept: tuple[str, ...]
    tokenised: bool
    notes: tuple[str, ...]
    """Sentences for the run's summary."""

    origin: str = "The input"
    """What a message calls it."""


def select_documents(frame: DataFrame, columns: ColumnSettings) -> Documents:
    told = {key: value for field in frame.schema for key, value in field.metadata.items()}
    notes, origin = list(told.get(_NOTES, [])), told.get(_ORIGIN, Documents.origin)
    if lacks_ids(frame, columns):
        ids = F.monotonically_increasing_id()
        notes.append(
            "The input has no id column, so the ids are made up: they rise in the order of the "
            "rows. Name a column with --id-column."
        )
    else:
        ids = _find(frame, columns.id_column or "id", "--id-column")
    tokens_column = _tokens_column(frame, columns)
    content = _tokens(frame, tokens_column) if tokens_column else _text(frame, columns)
    kept = _kept(frame, columns)
    selected = {"id": ids, **kept, CONTENT: content}
    frame = frame.select(*(column.alias(name, metadata={}) for name, column in selected.items()))
    _require_portable(frame.drop(CONTENT).schema)
    return Documents(frame, tuple(kept), tokens_column is not None, tuple(notes), origin)


def lacks_ids(frame: DataFrame, columns: ColumnSettings) -> bool:
    return columns.id_column is None and not matching("id", frame.columns)


def with_notes(frame: DataFrame, origin: str, notes: list[str]) -> DataFrame:
    """The frame, carrying what its reader has to tell to `select_documents`."""
    first = frame.columns[0]
    return frame.withColumn(
        first, frame[quoted(first)].alias(first, metadata={_ORIGIN: origin, _NOTES: notes})
    )


def _find(frame: DataFrame, name: str, flag: str) -> Column:
    found = matching(name, frame.columns)
    if len(found) > 1:
        raise UserError(f"{flag}: {name!r} could be any of the columns {listed(found)}.")
    try:
        # With no column of that name, it may be a struct's field: review.body.
        return frame[quoted(found[0]) if found else name]
    except AnalysisException as error:
        if found and "AMBIGUOUS" in str(error):
            raise UserError(
                f"{flag}: several columns are named {name!r} but for their case. Rename one."
            ) from None
        raise UserError(
            f"The input has no column {name!r}. Its columns are {listed(frame.columns)}. "
            f"Name the right one with {flag}."
        ) from None


def _require_portable(carried: StructType) -> None:
    """They pass through Python only after the sampling, which is too late to refuse."""
    for field in carried:
        try:
            arrow_schema(StructType([field]))
        except TypeError:
            raise UserError(
                f"The column {field.name!r} is {field.dataType.simpleString()}, which Spark can't "
                "pass to Python. Cast it to a string, or leave it out."
            ) from None


def _type_of(frame: DataFrame, column: Column) -> DataType:
    return frame.select(column).schema[0].dataType


def _tokens_column(frame: DataFrame, columns: ColumnSettings) -> str | None:
    names_text = columns.text_column != ColumnSettings().text_column
    if columns.tokens_column and names_text:
        raise UserError("Give either --text-column or --tokens-column, not both.")
    if columns.tokens_column or names_text or matching("text", frame.columns):
        return columns.tokens_column
    return "tokens" if dict(frame.dtypes).get("tokens", "").startswith("array") else None


def _tokens(frame: DataFrame, name: str) -> Column:
    column = _find(frame, name, "--tokens-column")
    kind = _type_of(frame, column).simpleString()
    if kind not in ("array<string>", "array<void>", "void"):
        raise UserError(
            f"--tokens-column needs an array<string>, and {name!r} is {kind}. "
            "For raw text use --text-column."
        )
    return column.cast("array<string>")


def _text(frame: DataFrame, columns: ColumnSettings) -> Column:
    parts = []
    for name in columns.text_column:
        column = _find(frame, name, "--text-column")
        kind = _type_of(frame, column)
        is_text = isinstance(kind, NullType | BinaryType) or kind.typeName().startswith(
            ("string", "varchar", "char")
        )
        is_plain = not isinstance(kind, ArrayType | MapType | StructType)
        if not (is_text or (is_plain and len(columns.text_column) > 1)):
            hint = " For ready-made tokens use --tokens-column." * isinstance(kind, ArrayType)
            raise UserError(
                f"--text-column needs a string, and {name!r} is {kind.typeName()}.{hint}"
            )
        parts.append(column.cast("string"))
    return parts[0] if len(parts) == 1 else F.concat_ws(_BETWEEN_COLUMNS, *parts)


def _kept(frame: DataFrame, columns: ColumnSettings) -> dict[str, Column]:
    kept: dict[str, Column] = {}
    for wanted in columns.keep_columns:
        column = _find(frame, wanted, "--keep-columns")
        name = next(iter(matching(wanted, frame.columns)), wanted.replace(".", "_"))
        if name.lower() in RESERVED:
            raise UserError(
                f"--keep-columns: doc_topics has its own column {name.lower()!r}. "
                "Leave it out, or rename it in the input."
            )
        kept[name] = column
    return kept
