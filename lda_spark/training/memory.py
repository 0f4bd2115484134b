"""The memory that sampling needs, estimated before it starts."""

from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.training.plan import CorpusSize, Plan

_PROCESS = 400_000_000
"""Python, the libraries, and one block's working arrays."""

_PER_WORD = 400


@dataclass(frozen=True)
class MemoryNeeds:
    """In bytes, at the peak: the random start, when the counts are least sparse."""

    driver: int
    worker: int
    """One Python worker, beside the executor's JVM."""

    message: int
    """One broadcast, or the summed deltas on their way to the driver."""

    shards: int
    """The tokens and assignments in all. Spark spills them to disk."""


def estimate_memory(word_counts: Array, size: CorpusSize, plan: Plan, shards: int) -> MemoryNeeds:
    topics = plan.topics + plan.schedule.spare_topics
    cells = int(np.minimum(word_counts, topics).sum())
    cells += 0 if plan.prior is None else len(plan.prior.values)
    shard_tokens = size.tokens // shards
    building, sweeping = 10 * shard_tokens, 10 * cells + 24 * min(cells, 2 * shard_tokens)
    dense_tables = 8 * topics * (size.words + size.documents) * (plan.kernel == "exact")
    return MemoryNeeds(
        driver=_PROCESS + 100 * cells + _PER_WORD * size.words + dense_tables,
        worker=_PROCESS + max(building, sweeping) + _PER_WORD * size.words,
        message=4 * cells + 2 * size.words,
        shards=(4 if topics <= 256 else 6) * size.tokens + 12 * size.documents,
    )


def require_memory(needed: int, available: int, what: str, remedy: str) -> None:
    if needed > available:
        raise UserError(
            f"{what} needs about {needed / 1e9:,.1f} GB and has {available / 1e9:,.1f} GB. "
            f"{remedy}, or lower --topics or --max-vocabulary."
        )
