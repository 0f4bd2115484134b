"""The little of a model that a question about saved scores needs. It opens at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lda_spark.runs.job import Job, ModelOrPath, is_path
from lda_spark.store.finished import Finished
from lda_spark.store.names import read_names
lazy from lda_spark.model.model import Model
lazy from lda_spark.store.model_folder import read_model


@dataclass(frozen=True)
class Outline:
    model_id: str
    top_words: list[list[str]]
    names: Mapping[int, str]
    source: Model | Finished

    @staticmethod
    def of(job: Job, model: ModelOrPath) -> Outline:
        if not is_path(model):
            whole = job.model(model)
            words = whole.table("topics")["top_words"].to_pylist()
            return Outline(whole.model_id, words, whole.names, whole)
        folder = job.model_folder(model)  # type: ignore[arg-type]
        words = folder.table("topics")["top_words"].to_pylist()
        return Outline(folder.manifest["model_id"], words, read_names(folder), folder)

    @property
    def topics(self) -> int:
        return len(self.top_words)

    @property
    def folder(self) -> Finished | None:
        return self.source if isinstance(self.source, Finished) else None

    @cached_property
    def model(self) -> Model:
        return read_model(self.source) if isinstance(self.source, Finished) else self.source
