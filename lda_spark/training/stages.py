"""A run as stages over growing samples of the documents. Each carries on the last's topics."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.protocols.shards import Shards
from lda_spark.store.snapshots import Snapshots
from lda_spark.training.lengths import growth_schedule, signal_of
from lda_spark.training.loop import HISTORY_SCHEMA, Fit, fit
from lda_spark.training.plan import Plan, with_spare
from lda_spark.training.schedule import Schedule, with_hot_beta
from lda_spark.training.seeding import with_prior

log = logging.getLogger(__name__)


def in_sample(thinning: int, seed: int, bags: Bags) -> Array:
    """Which documents a stage has. Each sample holds the smaller ones."""
    return fractions(keyed(bags.keys, "stage", seed)) * thinning < 1


def thinned(thinning: int, seed: int, bags: Bags) -> Bags:
    return bags.take(in_sample(thinning, seed, bags))


def sample_sizes(stages: Sequence[Schedule], seed: int, bags: Bags) -> Array:
    """Each stage's documents and tokens."""
    masks = (in_sample(stage.thinning, seed, bags) for stage in stages)
    return np.array([(mask.sum(), bags.lengths[mask].sum()) for mask in masks], np.int64)


def without_thin_stages(plan: Plan, tokens: Array) -> Plan:
    """`tokens` are each stage's. Copies share a key, so a sample can fall far short of its share.

    The topics are then found in the first stage that has enough.
    """
    enough = tokens[-1] / plan.schedule.thinning / 2
    first, *later = plan.stages[int(np.argmax(tokens >= enough)) :]
    schedule = replace(plan.schedule, thinning=first.thinning)
    return replace(plan, schedule=schedule, later=tuple(later))


def fit_in_stages(
    open_shards: Callable[[int], Shards],
    plan: Plan,
    snapshots: Snapshots | None = None,
    on_iteration: Callable[[int, int], None] = lambda stage, iteration: None,
) -> Fit:
    """`open_shards(thinning)` gives the shards of that sample."""
    fits: list[Fit] = []
    for number, schedule in enumerate(plan.stages):
        own = snapshots.of_stage(number) if snapshots and plan.later else snapshots
        if own and (state := own.result()):
            log.info("Resuming after stage %d of %d.", number + 1, len(plan.stages))
            fits.append(Fit.of(state))
            continue
        stage = _stage(plan, number, fits[-1] if fits else None)
        with open_shards(schedule.thinning) as shards:
            fits.append(fit(shards, stage, own, partial(on_iteration, number)))
    return Fit(fits[-1].topics, _joined(fits), fits[0].limit)


def _stage(plan: Plan, number: int, earlier: Fit | None) -> Plan:
    stage = _on_sample(plan, number)
    if earlier is None:
        return _with_reserve(stage) if plan.later else stage
    start = with_prior(earlier.topics, _on_sample(plan, number - 1).prior)
    if search := plan.search:
        shape = len(start), search.tokens, start.word_topic.words
        signal = signal_of(search.documents, search.tokens)
        schedule = growth_schedule(stage.schedule.thinning, *shape, plan.beta, signal)
        stage = replace(stage, schedule=schedule, search=None)
    # Iterations count from 1 again, so the same seed would repeat the earlier stage's draws.
    seed = int(keyed(np.array([plan.seed], np.uint64), "stage", number)[0]) >> 1
    schedule = with_hot_beta(stage.schedule, plan.beta, start.beta)
    stage = replace(stage, schedule=schedule, start=start, beta=start.beta, seed=seed)
    if plan.search or len(start) == plan.topics:
        return replace(stage, alpha=start.alpha)
    reserve, merge_after = len(start) - plan.topics, schedule.iterations // 3
    return replace(stage, schedule=replace(schedule, spare_topics=reserve, merge_after=merge_after))


def _with_reserve(first: Plan) -> Plan:
    """A few spare topics outlast the first stage, and the second merges them.

    It has more to judge by: a rare theme has grown, and a topic that nothing needed has emptied.
    """
    spare = first.schedule.spare_topics
    reserve = min(spare // 2, 3 + first.topics // 25)
    alpha = with_spare(first.alpha, reserve)
    return replace(
        first, alpha=alpha, schedule=replace(first.schedule, spare_topics=spare - reserve)
    )


def _on_sample(plan: Plan, number: int) -> Plan:
    """Prior counts weigh as much against a sample as they do against the whole."""
    schedule, *later = plan.stages[number:]
    prior = plan.prior and plan.prior._replace(values=plan.prior.values / schedule.thinning)
    return replace(plan, schedule=schedule, later=tuple(later), prior=prior)


def _joined(fits: list[Fit]) -> pa.Table:
    """Iterations count on, and a sample's log-likelihood is scaled to the whole corpus."""
    rows: list[dict[str, float]] = []
    tokens = [round(each.topics.totals.sum()) for each in fits]
    for each, own_tokens in zip(fits, tokens, strict=True):
        for row in each.history.to_pylist():
            row |= {"iteration": len(rows) + 1, "sampled": own_tokens / tokens[-1]}
            if row["log_likelihood"] is not None:
                row["log_likelihood"] /= row["sampled"]
            rows.append(row)
    return pa.Table.from_pylist(rows, HISTORY_SCHEMA)
