"""Fast, reproducible topic modelling on Apache Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lda_spark.errors import GateError, UserError
from lda_spark.version import __version__

if TYPE_CHECKING:
    from lda_spark.model.model import Model
    from lda_spark.workflows.export import export
    from lda_spark.workflows.generate import generate
    from lda_spark.workflows.infer import infer
    from lda_spark.workflows.loading import load_model
    from lda_spark.workflows.report import write_report
    from lda_spark.workflows.train import train

# Imported on first use, so that the command line and the executors load only what they need.
_HOMES = {
    "Model": "model.model",
    "export": "workflows.export",
    "generate": "workflows.generate",
    "infer": "workflows.infer",
    "load_model": "workflows.loading",
    "train": "workflows.train",
    "write_report": "workflows.report",
}

__all__ = [
    "GateError",
    "Model",
    "UserError",
    "__version__",
    "export",
    "generate",
    "infer",
    "load_model",
    "train",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
