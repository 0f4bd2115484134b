"""From the user's table to the columns that the job needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.errors import UserError
from lda_spark.formats.columns import NoSuchColumnError, lacks_ids, listed, matching
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import FOREIGN_TYPE, ColumnPath, Rows, type_at
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.tables import in_slices

CONTENT = "_content"
RESERVED: tuple[str, ...]
RESERVED = ("id", "model_id", "tokens", "top_topic", "weights", "top_topics", CONTENT)
RESERVED += ("weights_lower", "weights_upper", "top_topic_name")
"""The columns of doc_topics, which a kept column can't be named after."""

_TOKENS, _WORDS = pa.list_(pa.string()), (pa.string(), pa.null())
# A blank line, so that a title's last word is never taken for a wrapped one.
_BETWEEN_COLUMNS = "\n\n"
# Spark cuts batches by rows, and tokenising takes ten times their bytes.
_BYTES_AT_ONCE = 16_000_000


@dataclass(frozen=True)
class Documents:
    rows: Rows
    """`id` in the caller's type, the kept columns, and then the columns that hold the content."""

    kept: tuple[str, ...]
    tokenised: bool
    has_made_up_ids: bool = False
    guessed_id: str | None = None
    """The column that serves as the id though no flag names it."""

    @property
    def carried(self) -> pa.Schema:
        """The columns that go on into doc_topics."""
        return pa.schema(map(self.rows.schema.field, ("id", *self.kept)))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the run's summary."""
        made_up = (
            "The input has no id column, so the ids are made up: they rise in the order of the "
            "rows. Name a column with --id-column."
        )
        return (*self.rows.provenance.notes, *[made_up] * self.has_made_up_ids)

    def batches(self) -> Batches[pa.RecordBatch]:
        """The carried columns and `CONTENT`, which is a string or a list of strings."""
        assemble = partial(_assembled, len(self.carried), self.tokenised)
        return self.rows.batches().map_partitions(assemble)

    def contents(self) -> Batches[pa.Array]:
        parts = {name: (name,) for name in self.rows.schema.names[len(self.carried) :]}
        return self.rows.select(parts).batches().map_partitions(partial(_contents, self.tokenised))

    def head(self, count: int) -> list[pa.RecordBatch]:
        first = self.rows.head(count).to_batches()
        return list(_assembled(len(self.carried), self.tokenised, first))


def select_documents(rows: Rows, columns: ColumnSettings) -> Documents:
    schema = rows.schema
    has_ids = not lacks_ids(columns, schema.names)
    ids = _find(schema, columns.id_column or "id", "--id-column") if has_ids else ()
    tokens_column = _tokens_column(schema, columns)
    parts = [_tokens(schema, tokens_column)] if tokens_column else _texts(schema, columns)
    kept = _kept(schema, columns)
    content = {f"{CONTENT}{number}": path for number, path in enumerate(parts)}
    selected = rows.select({"id": ids, **kept, **content})
    guessed = ids[0] if ids and columns.id_column is None else None
    return Documents(selected, tuple(kept), tokens_column is not None, not has_ids, guessed)


def _find(schema: pa.Schema, name: str, flag: str) -> ColumnPath:
    """With no column of that name, it may be a struct's field: review.body."""
    path: list[str] = []
    fields = list(schema)
    for part in [name] if matching(name, schema.names) else name.split("."):
        found = matching(part, [field.name for field in fields])
        if len(found) > 1:
            raise UserError(f"{flag}: {name!r} could be any of the columns {listed(found)}.")
        if not found:
            raise NoSuchColumnError(
                f"The input has no column {name!r}. Its columns are {listed(schema.names)}. "
                f"Name the right one with {flag}.",
                flag,
            )
        [field] = (field for field in fields if field.name == found[0])
        if foreign := (field.metadata or {}).get(FOREIGN_TYPE):
            raise UserError(
                f"The column {field.name!r} is {foreign.decode()}, which Spark can't pass to "
                "Python. Cast it to a string, or leave it out."
            )
        kind = field.type.value_type if pa.types.is_list(field.type) else field.type
        path, fields = [*path, field.name], list(kind) if pa.types.is_struct(kind) else []
    return tuple(path)


def _tokens_column(schema: pa.Schema, columns: ColumnSettings) -> str | None:
    names_text = columns.text_column != ColumnSettings().text_column
    if columns.tokens_column and names_text:
        raise UserError("Give either --text-column or --tokens-column, not both.")
    if columns.tokens_column or names_text or matching("text", schema.names):
        return columns.tokens_column
    has_lists = any(field.name == "tokens" and pa.types.is_list(field.type) for field in schema)
    return "tokens" if has_lists else None


def _tokens(schema: pa.Schema, name: str) -> ColumnPath:
    path = _find(schema, name, "--tokens-column")
    kind = type_at(schema, path)
    if kind != pa.null() and not (pa.types.is_list(kind) and kind.value_type in _WORDS):
        raise UserError(
            f"--tokens-column needs a list of strings, and {name!r} is {kind}. "
            "For raw text use --text-column."
        )
    return path


def _texts(schema: pa.Schema, columns: ColumnSettings) -> list[ColumnPath]:
    paths = [_find(schema, name, "--text-column") for name in columns.text_column]
    for name, path in zip(columns.text_column, paths, strict=True):
        kind = type_at(schema, path)
        is_list = pa.types.is_list(kind) and kind.value_type in _WORDS
        is_text = is_list or kind in (pa.string(), pa.binary(), pa.null())
        if not is_text and (pa.types.is_nested(kind) or len(paths) == 1):
            inside = kind.value_type if pa.types.is_list(kind) else kind
            fields = list(inside) if pa.types.is_struct(inside) else []
            hint = f" Name one of its fields, as in {name}.{fields[0].name}." if fields else ""
            raise UserError(f"--text-column needs a string, and {name!r} is {kind}.{hint}")
    return paths


def _kept(schema: pa.Schema, columns: ColumnSettings) -> dict[str, ColumnPath]:
    paths = (_find(schema, wanted, "--keep-columns") for wanted in columns.keep_columns)
    kept = {"_".join(path): path for path in paths}
    for name in map(str.lower, kept):
        if name in RESERVED:
            raise UserError(
                f"--keep-columns: doc_topics has its own column {name!r}. "
                "Leave it out, or rename it in the input."
            )
    return kept


def _assembled(
    carried: int, tokenised: bool, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for rows in in_slices(batches, _BYTES_AT_ONCE):
        parts = rows.columns[carried:]
        content = parts[0].cast(_TOKENS) if tokenised else reduce(_joined, map(_as_text, parts))
        names = [*rows.schema.names[:carried], CONTENT]
        yield pa.record_batch([*rows.columns[:carried], content], names)


def _contents(tokenised: bool, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Array]:
    return (rows[CONTENT] for rows in _assembled(0, tokenised, batches))


def _as_text(column: pa.Array) -> pa.Array:
    """Bytes that aren't UTF-8 are left for the tokeniser to name."""
    if pa.types.is_list(column.type):
        texts = column.cast(_TOKENS)
        is_text = texts.flatten().is_valid()
        places = pc.list_parent_indices(texts).filter(is_text).to_numpy()
        ends = np.cumsum([0, *np.bincount(places, minlength=len(texts))], dtype=np.int32)
        present = pa.ListArray.from_arrays(ends, texts.flatten().drop_null(), mask=texts.is_null())
        return pc.binary_join(present, _BETWEEN_COLUMNS)
    return column.view(pa.string()) if column.type == pa.binary() else column.cast(pa.string())


def _joined(first: pa.Array, second: pa.Array) -> pa.Array:
    return pc.coalesce(pc.binary_join_element_wise(first, second, _BETWEEN_COLUMNS), first, second)
