"""Fast, reproducible topic modelling on Apache Spark."""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lda_spark.errors import GateError, UserError, importing_spark
from lda_spark.version import __version__

if TYPE_CHECKING:
    from lda_spark.model.model import Model
    from lda_spark.runs.loading import load_model
    from lda_spark.workflows.dry_run import dry_run
    from lda_spark.workflows.evaluate import evaluate
    from lda_spark.workflows.export import export
    from lda_spark.workflows.generate import generate
    from lda_spark.workflows.infer import infer
    from lda_spark.workflows.naming import name_topics
    from lda_spark.workflows.publish import publish
    from lda_spark.workflows.report import write_report
    from lda_spark.workflows.saving import model_table, save_model
    from lda_spark.workflows.select import select
    from lda_spark.workflows.train import train
    from lda_spark.workflows.update import update

# pyspark says so at every use of Arrow. What we need of pandas works in both versions.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")

# Imported on first use, so that the command line and the executors load only what they need.
_HOMES = {
    "Model": "model.model",
    "dry_run": "workflows.dry_run",
    "evaluate": "workflows.evaluate",
    "export": "workflows.export",
    "generate": "workflows.generate",
    "infer": "workflows.infer",
    "load_model": "runs.loading",
    "model_table": "workflows.saving",
    "name_topics": "workflows.naming",
    "publish": "workflows.publish",
    "save_model": "workflows.saving",
    "select": "workflows.select",
    "train": "workflows.train",
    "update": "workflows.update",
    "write_report": "workflows.report",
}

__all__ = [
    "GateError",
    "Model",
    "UserError",
    "__version__",
    "dry_run",
    "evaluate",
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


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with importing_spark():
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
