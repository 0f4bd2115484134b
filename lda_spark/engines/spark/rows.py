"""Tables that are DataFrames."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from urllib.parse import unquote

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from lda_spark.engines.spark.batches import FrameBatches
from lda_spark.engines.spark.frames import arrow_field, conforming, spark_schema, write_frame
from lda_spark.engines.spark.shipping import Shipper
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.errors import UserError
from lda_spark.formats.provenance import Provenance
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import ColumnPath, Engine, Rows
from lda_spark.store.locations import Location


class FrameRows(Rows):
    def __init__(
        self, engine: Engine, shipper: Shipper, frame: DataFrame, provenance: Provenance
    ) -> None:
        self.engine, self.schema = engine, pa.schema(map(arrow_field, frame.schema))
        self._shipper, self._frame, self._provenance = shipper, frame, provenance

    @property
    def provenance(self) -> Provenance:
        return self._provenance

    def input_files(self) -> Sequence[str]:
        return self._provenance.files or list(map(unquote, self._frame.inputFiles()))

    def select(self, columns: Mapping[str, ColumnPath]) -> Rows:
        # By place, since Spark can't tell names apart by their case.
        placed = self._frame.toDF(*(f"_{place}" for place in range(len(self.schema))))
        named = (self._column(path).alias(name) for name, path in columns.items())
        return self._with(placed.select(*named))

    def batches(self) -> FrameBatches[pa.RecordBatch]:
        slots, produce = self.engine.resources.slots, partial(conforming, self.schema)
        return FrameBatches(self._shipper, slots, self._frame, produce)

    def with_batches(self, batches: Batches[pa.RecordBatch], schema: pa.Schema) -> Rows:
        assert isinstance(batches, FrameBatches)
        # Arrow's types lack what only Spark knows, such as that a struct is a vector.
        own = {field.name: field for field in self._frame.schema}
        fields = [own.get(field.name, field) for field in spark_schema(schema)]
        return self._with(batches.to_frame(StructType(fields).toNullable()))

    def head(self, count: int) -> pa.Table:
        return self._with(self._frame.limit(count)).to_arrow()

    def write(self, folder: Location) -> None:
        with explain_read_errors():
            write_frame(self._frame, folder)

    def to_arrow(self) -> pa.Table:
        with explain_read_errors():
            return self._frame.toArrow().cast(self.schema)

    def to_native(self) -> DataFrame:
        return self._frame

    def _column(self, path: ColumnPath) -> Column:
        if not path:
            if self._frame.isStreaming:
                raise UserError(
                    "A streaming DataFrame needs a column `id`, or one named by id_column, since "
                    "its rows can't be numbered."
                )
            return F.monotonically_increasing_id()
        column = F.col(f"_{self.schema.get_field_index(path[0])}")
        return reduce(lambda struct, field: struct.getField(field), path[1:], column)

    def _with(self, frame: DataFrame) -> FrameRows:
        return FrameRows(self.engine, self._shipper, frame, self._provenance)
