"""Opening a saved model, and its tables."""

from typing import Any

from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.store.model_folder import DOC_TOPICS


def load_model(path: ModelOrPath, spark: Any = None) -> Model:
    """The model in a folder, or named by a pointer file.

    Only a path that Hadoop alone reaches, such as one on HDFS, needs Spark.
    """
    with Job({}, spark=spark) as job:
        return job.model(path)


def model_table(model: ModelOrPath, name: str, spark: Any = None) -> Any:
    """One of a model's tables, such as `topics`, as a DataFrame of `spark` or else in Arrow.

    `doc_topics` isn't kept in memory, so for that one give the model's folder.
    """
    with Job({}, spark=spark) as job:
        if name != DOC_TOPICS or isinstance(model, Model):
            rows = job.engines.engine().from_arrow(job.model(model).table(name))
        else:
            folder = job.model_folder(model)
            if DOC_TOPICS not in folder.table_names():
                raise UserError(f"{folder.location} has no doc_topics. Compute it with infer.")
            rows = job.engines.read_table(folder.table_files(DOC_TOPICS))
        return rows.to_arrow() if spark is None else job.engines.for_caller(rows)
