"""Reading the user's files and tables into a DataFrame."""

from lda_spark.corpus.sources.driver_files import read_word_list
from lda_spark.corpus.sources.failures import explain_read_errors
from lda_spark.corpus.sources.reading import read_source

__all__ = ["explain_read_errors", "read_source", "read_word_list"]
