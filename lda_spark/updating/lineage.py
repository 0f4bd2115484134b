"""Where a model comes from: its parent, and the ledger of the batches that it has learned."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.model.model import Model

LEDGER_SCHEMA = pa.schema(
    {
        "batch_id": pa.string(),
        "fingerprint": pa.string(),
        "documents": pa.int64(),
        "tokens": pa.int64(),
        "decay": pa.float64(),
        "model_id": pa.string(),
    }
)


@dataclass(frozen=True)
class Batch:
    batch_id: str | None
    fingerprint: str | None
    """Of the documents' words."""

    documents: int
    tokens: int
    decay: float | None
    """The factor by which it made the earlier counts fade."""

    model_id: str
    """The model that it gave."""


@dataclass(frozen=True)
class Ledger:
    batches: tuple[Batch, ...] = ()

    @staticmethod
    def of(model: Model) -> Ledger:
        if "ledger" in model.tables:
            return Ledger(tuple(Batch(**row) for row in model.tables["ledger"].to_pylist()))
        documents = model.manifest.documents.get("used", 0)
        fingerprint = model.manifest.content_fingerprint
        tokens = int(model.topics.totals.sum())
        return Ledger((Batch(None, fingerprint, documents, tokens, None, model.model_id),))

    @property
    def documents(self) -> int:
        return sum(batch.documents for batch in self.batches)

    def holds(self, batch_id: str | None, fingerprint: str) -> bool:
        """Whether these documents were learned, under any id. Refuses an id that others have."""
        for batch in self.batches:
            if batch_id and batch.batch_id == batch_id and batch.fingerprint != fingerprint:
                raise UserError(
                    f"--batch-id: the model has already learned a batch {batch_id!r}, of other "
                    "documents. Give only the further documents, under another id, or update a "
                    "model from before that batch."
                )
        return any(batch.fingerprint == fingerprint for batch in self.batches)

    def table_with(self, batch: Batch) -> pa.Table:
        return pa.Table.from_pylist(list(map(asdict, (*self.batches, batch))), LEDGER_SCHEMA)


def with_descent(model: Model, parent: Model | None) -> Model:
    """With the manifest's entries by which `publish` tells an older model from a newer."""
    ids = (batch.batch_id for batch in reversed(Ledger.of(model).batches))
    manifest = replace(
        model.manifest,
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        last_batch_id=next(filter(None, ids), None),
        parent=None,
        family=model.model_id,
        generation=0,
    )
    if parent is not None:
        manifest = replace(
            manifest,
            parent=parent.model_id,
            family=parent.manifest.family or parent.model_id,
            generation=parent.manifest.generation + (model.model_id != parent.model_id),
        )
    return replace(model, manifest=manifest)
