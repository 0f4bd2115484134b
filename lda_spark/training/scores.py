"""The scores that a run records on its way."""

from lda_spark.model.histograms import DocumentCounts
from lda_spark.model.likelihood import joint_log_likelihood
from lda_spark.sampling.counts import Counts
from lda_spark.store.snapshots import RunState
from lda_spark.training.plan import Plan
from lda_spark.training.shards import Shards

SCORES = ("log_likelihood",)


def score(shards: Shards, plan: Plan, state: RunState, word_topic: Counts) -> dict[str, float]:
    """A value for each of `SCORES`, for the shards' present assignments."""
    documents = shards.total(DocumentCounts.of)
    return {"log_likelihood": joint_log_likelihood(word_topic, documents, state.alpha, state.beta)}
