"""The training loop, the same for shards on threads and on a cluster."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.model.histograms import DocumentCounts
from lda_spark.model.priors import learn_alpha, learn_beta
from lda_spark.model.topics import Topics
from lda_spark.protocols.shards import Shards, ShardsLostError
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.conditional import Conditional
from lda_spark.sampling.counts import add_counts
from lda_spark.sampling.momentum import extrapolated
from lda_spark.sampling.sweeps import DENSE_FOR_ANY_K, Sweep
from lda_spark.store.snapshots import RunState, Snapshot, Snapshots
from lda_spark.training.fold_in import folded_in
from lda_spark.training.moves import Move, next_move
from lda_spark.training.plan import Plan
from lda_spark.training.scores import SCORES, score
from lda_spark.training.spares import first_alpha, spare_move

HISTORY_SCHEMA = pa.schema(
    {"iteration": pa.int32(), "topics": pa.int32()}
    | dict.fromkeys(("sampled", "seconds", "moved", "alpha_sum", "beta", *SCORES), pa.float64())
)
_MAX_FRUITLESS_RECOVERIES = 3
_CLOSED_TOTAL = 1e24
"""So many tokens leave a topic no chance of any word."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    """`topics` holds the corpus's own averaged counts, without the plan's prior."""

    topics: Topics
    history: pa.Table
    limit: str | None = None
    """What limited K, if a search could tell."""

    @staticmethod
    def of(state: RunState) -> Fit:
        assert state.summed is not None
        averaged = state.summed._replace(values=state.summed.values / state.samples)
        history = pa.Table.from_pylist(state.history, HISTORY_SCHEMA)
        return Fit(Topics(averaged, state.alpha, state.beta), history, state.limit)


def fit(
    shards: Shards,
    plan: Plan,
    snapshots: Snapshots | None = None,
    on_iteration: Callable[[int], None] = lambda iteration: None,
) -> Fit:
    """Run one stage, `plan.schedule`."""
    furthest = failures = 0
    while True:
        try:
            chain = Chain(shards, plan, snapshots)
            while not chain.is_finished:
                chain.advance()
                on_iteration(chain.state.iteration)
                if chain.state.iteration > furthest:
                    furthest, failures = chain.state.iteration, 0
            if snapshots and plan.later:
                snapshots.save_result(chain.state)
            return Fit.of(chain.state)
        except ShardsLostError as error:
            failures += 1
            if failures > _MAX_FRUITLESS_RECOVERIES:
                raise
            log.warning("Part of the sampler's state was lost (%s). Going back to redo it.", error)


class Chain:
    """A stage from its last snapshot, or else from its start."""

    def __init__(self, shards: Shards, plan: Plan, snapshots: Snapshots | None = None) -> None:
        self._shards, self._plan, self._snapshots = shards, plan, snapshots
        if not any(map(self._resume, snapshots or ())):
            self.state = RunState(first_alpha(plan), plan.beta)
            self.word_topic = shards.start(self._topics, self._first_draw())
        self._tokens = int(self.word_topic.values.sum())

    def _first_draw(self) -> Callable[[Block], Array]:
        plan = self._plan
        if plan.start is not None:
            return partial(folded_in, plan.start, plan.seed)
        return methodcaller("first_assignments", self._topics, plan.seed, plan.schedule.start_piece)

    def _resume(self, snapshot: Snapshot) -> bool:
        try:
            self.state = snapshot.state()
            self.word_topic = self._shards.restore(snapshot.assignments, self._topics)
        except ShardsLostError:
            raise
        except Exception as error:  # Damage takes many forms, and none need cost more than time.
            log.warning("%s can't be resumed (%s).", snapshot.folder, type(error).__name__)
            return False
        log.info("Resuming after iteration %d.", self.state.iteration)
        return True

    @property
    def _topics(self) -> int:
        return len(self.state.alpha)

    @property
    def is_finished(self) -> bool:
        return self.state.iteration >= self._plan.schedule.iterations

    def advance(self) -> None:
        started = time.perf_counter()
        plan, state, schedule = self._plan, self.state, self._plan.schedule
        state.iteration += 1
        move = self._move()

        conditional, before = self._conditional(move.closed), self.word_topic
        kernel = DENSE_FOR_ANY_K if plan.search and plan.kernel == "dense" else plan.kernel
        sweep = Sweep(conditional, kernel, plan.seed, state.iteration, move.labels, move.halving)
        self.word_topic, moved = self._shards.sweep(sweep, before)
        state.ahead = np.empty(0, np.int64)
        # The exact sampler updates the counts that it is given, so they must be the true ones.
        if plan.kernel != "exact" and schedule.looks_ahead(state.iteration + 1):
            state.ahead = extrapolated(before, self.word_topic, self._topics)

        self._learn_priors()
        if schedule.averages(state.iteration):
            earlier = [state.summed] if state.summed else []
            state.summed = add_counts([*earlier, self.word_topic], self._topics)
            state.samples += 1
        is_scored = schedule.scores(state.iteration)
        state.history.append(
            (score(self._shards, plan, state, self.word_topic) if is_scored else {})
            | {"iteration": state.iteration, "topics": self._topics, "moved": moved / self._tokens}
            | {"alpha_sum": math.fsum(conditional.alpha), "beta": conditional.beta}
            | {"sampled": 1 / schedule.thinning, "seconds": time.perf_counter() - started}
        )
        if self._snapshots and not self.is_finished:
            self._snapshots.save_if_due(state, self._shards.save)

    def _move(self) -> Move:
        """Change the number of topics, if that is due."""
        plan, state = self._plan, self.state
        move = (next_move if plan.search else spare_move)(
            self._shards, plan, state, self.word_topic
        )
        if len(move.alpha) != self._topics or move.halving is not None:
            state.ahead = np.empty(0, np.int64)
        self.word_topic, state.alpha = move.word_topic, move.alpha
        state.limit = move.limit or state.limit
        return move

    def _conditional(self, closed: Array) -> Conditional:
        state, counts = self.state, self.word_topic
        counts = counts._replace(values=state.ahead) if state.ahead.size else counts
        counts = self._plan.with_prior(counts, self._topics)
        alpha_factor, beta_factor = self._plan.schedule.factors(state.iteration)
        # Totals rise with beta. Otherwise a high beta lets the large topics starve the small ones.
        totals = counts.topic_totals(self._topics) * beta_factor
        totals[closed] = _CLOSED_TOTAL
        return Conditional(counts, totals, state.alpha * alpha_factor, state.beta * beta_factor)

    def _learn_priors(self) -> None:
        plan, state = self._plan, self.state
        if plan.learn_alpha and plan.schedule.learns(state.iteration):
            state.alpha = learn_alpha(state.alpha, self._shards.total(DocumentCounts.of))
        if plan.learn_beta and plan.schedule.learns(state.iteration):
            state.beta = learn_beta(state.beta, self.word_topic, self._topics)
