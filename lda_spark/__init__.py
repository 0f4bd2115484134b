"""Fast, reproducible topic modelling, on a laptop or on Apache Spark."""

import warnings

from lda_spark.errors import GateError, UserError
from lda_spark.version import __version__

# Lazily, so that the command line and the executors load only what they need.
lazy from lda_spark.model.model import Model
lazy from lda_spark.workflows.documents import documents
lazy from lda_spark.workflows.dry_run import dry_run
lazy from lda_spark.workflows.edit import edit
lazy from lda_spark.workflows.effects import effects
lazy from lda_spark.workflows.evaluate import evaluate
lazy from lda_spark.workflows.explain import explain
lazy from lda_spark.workflows.export import export
lazy from lda_spark.workflows.generate import generate
lazy from lda_spark.workflows.infer import infer
lazy from lda_spark.workflows.loading import load_model, model_table
lazy from lda_spark.workflows.naming import name_topics
lazy from lda_spark.workflows.publish import publish
lazy from lda_spark.workflows.report import write_report
lazy from lda_spark.workflows.saving import save_model
lazy from lda_spark.workflows.select import select
lazy from lda_spark.workflows.train import train
lazy from lda_spark.workflows.update import update

# pyspark says so at every use of Arrow, and we pass it no pandas objects.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")

__all__ = [
    "GateError",
    "Model",
    "UserError",
    "__version__",
    "documents",
    "dry_run",
    "edit",
    "effects",
    "evaluate",
    "explain",
    "export",
    "generate",
    "infer",
    "load_model",
    "model_table",
    "name_topics",
    "publish",
    "save_model",
    "select",
    "train",
    "update",
    "write_report",
]
