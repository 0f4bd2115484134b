"""An empty input has no types of its own, yet its doc_topics must fit beside other days'."""

from dataclasses import replace

import pyarrow as pa

from lda_spark.corpus.documents import Documents
from lda_spark.model.model import Model

COLUMNS_TABLE = "input_columns"
"""It has no rows: only the id and the kept columns that the model was trained with."""

_PLACEHOLDERS = (pa.string(), pa.null())


def typed_like_training(empty: Documents, model: Model) -> Documents:
    types = _trained_types(model)
    fields = [
        field.with_type(types.get(field.name, field.type)) if field.type in _PLACEHOLDERS else field
        for field in empty.rows.schema
    ]
    return replace(empty, rows=empty.rows.engine.from_arrow(pa.schema(fields).empty_table()))


def _trained_types(model: Model) -> dict[str, pa.DataType]:
    if COLUMNS_TABLE in model.tables:
        return {field.name: field.type for field in model.tables[COLUMNS_TABLE].schema}
    topics = model.tables.get("topics", pa.table({}))
    if "typical_documents" in topics.column_names:
        return {"id": topics["typical_documents"].type.value_type}
    return {}
