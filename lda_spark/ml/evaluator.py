"""Held-out perplexity as a pyspark.ml metric."""

import math
from typing import Any

from pyspark.ml.evaluation import Evaluator
from pyspark.ml.param import TypeConverters
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from lda_spark.errors import UserError, user_errors
from lda_spark.formats.columns import quoted
from lda_spark.ml.columns import HELD_OUT
from lda_spark.ml.params import declared, setter


class PerplexityEvaluator(
    Evaluator, DefaultParamsReadable["PerplexityEvaluator"], DefaultParamsWritable
):
    """Perplexity by document completion. Lower is better.

    An evaluator sees only what `transform` returns, so give `LDA` the same `heldOutCol`.
    """

    heldOutCol = declared("heldOutCol", "The column that LDAModel added.", TypeConverters.toString)

    def __init__(self, *, heldOutCol: str = "heldOut") -> None:
        super().__init__()
        self.setHeldOutCol(heldOutCol)

    setHeldOutCol = setter("heldOutCol")

    def getHeldOutCol(self) -> str:
        return str(self.getOrDefault(self.heldOutCol))

    def isLargerBetter(self) -> bool:
        return False

    def _evaluate(self, dataset: DataFrame) -> float:
        name = self.getHeldOutCol()
        if dict(dataset.dtypes).get(name) != HELD_OUT:
            raise UserError(
                f"There is no column {name!r} of held-out scores. Use LDA(heldOutCol={name!r})."
            )
        return math.exp(log_perplexity(dataset, F.col(quoted(name)))[0])


def log_perplexity(dataset: DataFrame, scores: Column, *also: Column) -> tuple[Any, ...]:
    """The log of the perplexity, and then any further aggregates of the same pass."""
    # Decimals sum exactly, so the partitioning doesn't show in the last digits.
    exact = scores["logLikelihood"].cast("decimal(28,12)")
    sums = dataset.agg(F.sum(exact), F.sum(scores["tokens"]), *also)
    with user_errors():
        [(logs, tokens, *others)] = sums.collect()
    if not tokens:
        raise UserError("There is nothing to score: no document has two words or more.")
    return -float(logs) / tokens, *others
