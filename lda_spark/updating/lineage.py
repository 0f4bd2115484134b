"""Where a model comes from: its parent, and the ledger of the batches that it has learned."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model

LEDGER_SCHEMA = pa.schema(
    {
        "batch_id": pa.string(),
        "fingerprint": pa.string(),
        "documents": pa.int64(),
        "tokens": pa.int64(),
        "decay": pa.float64(),
        "model_id": pa.string(),
        "rows": pa.int64(),
        "empty_rows": pa.int64(),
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

    rows: int | None = None
    empty_rows: int | None = None


@dataclass(frozen=True)
class Ledger:
    batches: tuple[Batch, ...] = ()

    @staticmethod
    def of(model: Model) -> Ledger:
        if "ledger" in model.tables:
            *earlier, last = Ledger.from_table(model.tables["ledger"]).batches
        else:
            documents = model.manifest.documents.get("used", 0)
            fingerprint = model.manifest.content_fingerprint
            tokens = int(model.topics.totals.sum())
            earlier, last = [], Batch(None, fingerprint, documents, tokens, None, model.model_id)
        if last.rows is None and last.fingerprint == model.manifest.content_fingerprint:
            counts = model.manifest.documents
            last = replace(last, rows=counts.get("read"), empty_rows=counts.get("empty"))
        return Ledger((*earlier, last))

    @staticmethod
    def from_table(table: pa.Table) -> Ledger:
        return Ledger(tuple(Batch(**row) for row in table.to_pylist()))

    @property
    def share_with_words(self) -> float:
        """Of the rows of all batches."""
        rows = sum(batch.rows or 0 for batch in self.batches)
        empty = sum(batch.empty_rows or 0 for batch in self.batches)
        return 1 - empty / rows if empty < rows else 1

    @property
    def documents(self) -> int:
        return sum(batch.documents for batch in self.batches)

    def holds(self, batch_id: str | None, fingerprint: str) -> bool:
        """Whether these documents were learned, under any id. Refuses an id that others have."""
        for batch in self.batches:
            if batch_id and batch.batch_id == batch_id and batch.fingerprint != fingerprint:
                raise UserError(
                    f"--batch-id: the model has already learned a batch {batch_id!r}, of other "
                    "documents. Give it another id: its rows that were learned are left out."
                )
        return any(batch.fingerprint == fingerprint for batch in self.batches)

    def table_with(self, batch: Batch) -> pa.Table:
        return pa.Table.from_pylist(list(map(asdict, (*self.batches, batch))), LEDGER_SCHEMA)


def training_time(manifest: Manifest, ledger: Ledger) -> str:
    """When its ledger began. Format 1 shows that only until the first update."""
    return manifest.trained or manifest.created * (len(ledger.batches) == 1)


def is_update_of(model: Model, earlier: Model) -> bool:
    """Whether updates alone lead from the earlier model to this one, so that topics keep ids."""
    own, theirs = ([batch.model_id for batch in Ledger.of(m).batches] for m in (model, earlier))
    own_edits, their_edits = (_edits(m.manifest, Ledger.of(m)) for m in (model, earlier))
    return (
        own[: len(theirs)] == theirs
        and model.manifest.generation > earlier.manifest.generation
        and own_edits == their_edits
        # Two edits of one model share its ledger.
        and len(model.topics) >= len(earlier.topics)
    )


def _edits(manifest: Manifest, ledger: Ledger) -> int:
    """The generations that no batch made. Only the difference within one training counts edits."""
    return manifest.generation - sum(batch.tokens > 0 for batch in ledger.batches[1:])


def dropped_batches(
    manifest: Manifest, ledger: Ledger, old_manifest: Manifest, old_ledger: Ledger
) -> list[Batch]:
    """Those of the old model that the new one lacks. A later training chooses its own documents."""
    if _is_later_training(manifest, ledger, old_manifest, old_ledger):
        return []
    learned = {batch.fingerprint for batch in ledger.batches}
    return [batch for batch in old_ledger.batches if batch.fingerprint not in learned]


def drops_an_edit(
    manifest: Manifest, ledger: Ledger, old_manifest: Manifest, old_ledger: Ledger
) -> bool:
    """As an update does that began before the edit was published."""
    return (
        _origin(ledger) == _origin(old_ledger)
        and not _is_later_training(manifest, ledger, old_manifest, old_ledger)
        and _edits(manifest, ledger) < _edits(old_manifest, old_ledger)
    )


def _is_later_training(
    manifest: Manifest, ledger: Ledger, old_manifest: Manifest, old_ledger: Ledger
) -> bool:
    is_later = training_time(manifest, ledger) > training_time(old_manifest, old_ledger)
    return is_later and (len(ledger.batches) == 1 or _origin(ledger) != _origin(old_ledger))


def _origin(ledger: Ledger) -> str | None:
    return ledger.batches[0].model_id if ledger.batches else None


def with_descent(model: Model, parent: Model | None) -> Model:
    """With the manifest's entries by which `publish` tells an older model from a newer."""
    ids = (batch.batch_id for batch in reversed(Ledger.of(model).batches))
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    manifest = replace(
        model.manifest,
        created=now,
        trained=model.manifest.trained or now * (len(Ledger.of(model).batches) == 1),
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
