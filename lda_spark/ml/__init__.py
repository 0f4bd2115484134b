"""pyspark.ml stages with the names of MLlib's LDA. docs/mllib.md lists every difference."""

from lda_spark.ml.estimator import LDA
from lda_spark.ml.evaluator import PerplexityEvaluator
from lda_spark.ml.model import LDAModel

# One class does the work of both of MLlib's.
LocalLDAModel = DistributedLDAModel = LDAModel

# A saved stage records its class's module, so that must be the one that never moves.
for _stage in (LDA, LDAModel, PerplexityEvaluator):
    _stage.__module__ = __name__

__all__ = ["LDA", "DistributedLDAModel", "LDAModel", "LocalLDAModel", "PerplexityEvaluator"]
