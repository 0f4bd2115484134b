"""Reading the user's files and tables into a DataFrame."""

from lda_spark.engines.spark.sources.failures import explain_read_errors
from lda_spark.engines.spark.sources.reading import read_source

__all__ = ["explain_read_errors", "read_source"]
