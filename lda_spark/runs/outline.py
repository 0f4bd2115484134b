"""The little of a model that a question about saved scores needs. It opens at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from lda_spark.runs.job import Job, ModelOrPath, is_path
from lda_spark.store.finished import Finished
from lda_spark.store.names import read_names
lazy from lda_spark.model.model import Model
lazy from lda_spark.store.model_folder import read_model

# An alias, since a dataclass would import Model to read the annotation.
type _Source = Model | Finished


@dataclass(frozen=True)
class Outline:
    model_id: str
    table: pa.Table
    """`topics`."""

    names: Mapping[int, str]
    source: _Source

    @staticmethod
    def of(job: Job, model: ModelOrPath) -> Outline:
        if not is_path(model):
            whole = job.model(model)
            return Outline(whole.model_id, whole.table("topics"), whole.names, whole)
        folder = job.model_folder(model)
        return Outline(
            folder.manifest["model_id"], folder.table("topics"), read_names(folder), folder
        )

    @property
    def topics(self) -> int:
        return len(self.table)

    @property
    def folder(self) -> Finished | None:
        return self.source if isinstance(self.source, Finished) else None

    @cached_property
    def model(self) -> Model:
        return read_model(self.source) if isinstance(self.source, Finished) else self.source
