"""Reading the user's files and tables into a DataFrame."""

from lda_spark.corpus.sources.failures import explain_read_errors, without_credentials
from lda_spark.corpus.sources.paths import read_word_list
from lda_spark.corpus.sources.reading import read_source

__all__ = ["explain_read_errors", "read_source", "read_word_list", "without_credentials"]
