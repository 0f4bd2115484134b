"""The model that a run builds on."""

from dataclasses import dataclass

from lda_spark.errors import UserError
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.store.digests import digest
from lda_spark.store.finished import Finished
from lda_spark.updating.lineage import Ledger


@dataclass(frozen=True)
class Parent:
    model: Model
    path: str | None
    """Its folder, if it was read from one."""

    @staticmethod
    def load(job: Job, model: ModelOrPath, flag: str) -> Parent:
        loaded, folder = job.model_and_folder(model, flag)
        return Parent(loaded, str(folder.location) if folder else None)

    @property
    def key(self) -> str:
        return digest(self.model.model_id, sorted(self.model.names.items()))

    def follows_from(self, model_id: str) -> bool:
        ancestors = (batch.model_id for batch in Ledger.of(self.model).batches)
        return model_id in (self.model.model_id, *ancestors)

    def require_elsewhere(self, existing: Finished | None, command: str) -> None:
        """`existing` is what the output folder holds."""
        found, own = Manifest.from_json(existing.manifest if existing else {}), self.model.manifest
        if existing and (found.created, found.fingerprint) == (own.created, own.fingerprint):
            raise UserError(
                f"--output: {existing.location} is the old model, which {command} never changes. "
                "Name another folder."
            )
