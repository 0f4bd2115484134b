"""Tables that this process streams."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from lda_spark.engines.embedded.batches import ThreadBatches
from lda_spark.formats.provenance import Provenance
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import ColumnPath, Engine, Rows, selected_schema, values_at
from lda_spark.store.locations import Location
from lda_spark.store.tables import write_parts


@dataclass(frozen=True)
class StreamedRows(Rows):
    engine: Engine
    schema: pa.Schema
    read: Callable[[Sequence[str]], Iterable[pa.RecordBatch]]
    """Batches that have at least these columns, in the table's order."""

    describe: Callable[[], Provenance] = Provenance

    @property
    def provenance(self) -> Provenance:
        return self.describe()

    def select(self, columns: Mapping[str, ColumnPath]) -> Rows:
        def read(names: Sequence[str]) -> Iterator[pa.RecordBatch]:
            paths, first = {name: columns[name] for name in names}, 0
            for batch in self.read(list({path[0]: None for path in paths.values() if path})):
                numbers, first = np.arange(first, first + len(batch)), first + len(batch)
                yield pa.record_batch(
                    {
                        name: values_at(batch[path[0]], path[1:]) if path else numbers
                        for name, path in paths.items()
                    }
                )

        return replace(self, schema=selected_schema(self.schema, columns), read=read)

    def batches(self) -> ThreadBatches[pa.RecordBatch]:
        return ThreadBatches.of(self._stream)

    def with_batches(self, batches: Batches[pa.RecordBatch], schema: pa.Schema) -> Rows:
        assert isinstance(batches, ThreadBatches)
        return replace(self, schema=schema, read=lambda _: batches)

    def head(self, count: int) -> pa.Table:
        table = self.schema.empty_table()
        for batch in self._stream():
            table = pa.concat_tables([table, pa.table(batch)]).slice(0, count)
            if len(table) == count:
                break
        return table

    def write(self, folder: Location) -> None:
        write_parts(self._stream(), self.schema, folder, "part")

    def to_arrow(self) -> pa.Table:
        return pa.Table.from_batches(self._stream(), self.schema)

    def to_native(self) -> pa.Table:
        return self.to_arrow()

    def _stream(self) -> Iterator[pa.RecordBatch]:
        return (batch for batch in self.read(self.schema.names) if len(batch))
