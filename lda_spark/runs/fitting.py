"""Running the training loop on a corpus: on threads if it is small, else as Spark jobs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import padded
from lda_spark.corpus.prepare import Corpus
from lda_spark.engines.embedded.batches import ThreadBatches
from lda_spark.machine import cores, memory_bytes
from lda_spark.protocols.engine import Resources
from lda_spark.protocols.shards import Shards
from lda_spark.runs.phases import Phases
from lda_spark.settings.training import RunSettings
from lda_spark.store.digests import digest
from lda_spark.store.output import Output
from lda_spark.store.snapshots import Snapshots
from lda_spark.training.loop import Fit
from lda_spark.training.memory import MemoryNeeds, estimate_memory, require_memory
from lda_spark.training.plan import CorpusSize, Plan
from lda_spark.training.progress import progress
from lda_spark.training.stages import fit_in_stages, sample_sizes, thinned, without_thin_stages
from lda_spark.training.threads import ThreadShards
from lda_spark.version import __version__

MAX_BYTES_ON_THREADS = {"local": 128_000_000, "cluster": 16_000_000}
"""Of word ids, at four bytes a token. A cluster has cores that threads would leave idle."""

SHARD_TOKENS = 25_000_000

_SHARDS_TO_PEAK = 5
"""Building shards in one process takes so many times their size."""

_JVM_BYTES = 1_000_000_000
"""What a local Spark needs beside the Python processes, with its shards on disk."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    """`partitions` is None on threads."""

    partitions: int | None
    needs: MemoryNeeds


def lay_out(corpus: Corpus, plan: Plan, run: RunSettings) -> Layout:
    """Refuses what can't fit in memory."""
    partitions = _partitions(corpus, plan, run)
    needs = estimate_memory(corpus.word_counts, corpus.size, plan, partitions or 1)
    _require_room(corpus.engine.resources, needs, partitions)
    return Layout(partitions, needs)


def _partitions(corpus: Corpus, plan: Plan, run: RunSettings) -> int | None:
    resources, tokens = corpus.engine.resources, corpus.size.tokens
    is_small = 4 * tokens <= MAX_BYTES_ON_THREADS["local" if resources.is_local else "cluster"]
    is_on_threads = not resources.has_executors or (is_small and (run.partitions or 1) == 1)
    if is_on_threads or plan.kernel == "exact":
        return None
    return run.partitions or padded(-(-tokens // SHARD_TOKENS), resources.slots)


def _require_room(resources: Resources, needs: MemoryNeeds, partitions: int | None) -> None:
    here = needs.driver + (0 if partitions else _SHARDS_TO_PEAK * needs.shards)
    if resources.has_executors and resources.is_local:
        here += _JVM_BYTES + min(resources.slots, partitions or 0) * needs.worker
    remedy = "Use one with more memory" + " or --engine spark" * (not resources.has_executors)
    require_memory(here, memory_bytes(), "This machine", remedy)
    if partitions and resources.result_size:
        remedy = "Raise spark.driver.maxResultSize"
        require_memory(needs.message, resources.result_size, "An iteration's result", remedy)
    if partitions and resources.python_per_task:
        remedy = "Raise spark.executor.pyspark.memory or --partitions"
        require_memory(needs.worker, resources.python_per_task, "Each Python worker", remedy)


def fit_corpus(
    corpus: Corpus,
    plan: Plan,
    run: RunSettings,
    output: Output | None = None,
    phases: Phases | None = None,
) -> Fit:
    """With an output, snapshots are kept under it, and one of this very run is resumed."""
    phases = phases or Phases()
    snapshots = None
    if output:
        key = digest(__version__, corpus.fingerprint, corpus.vocabulary.words, astuple(plan))
        snapshots = Snapshots(output.snapshot_folder(key), run.snapshot_seconds)
    # What can't fit in memory is refused before the first stage, and not after it.
    partitions, size = lay_out(corpus, plan, run).partitions, corpus.size
    log.info(
        "Sampling %s tokens of %s words in %s documents, %s.",
        *(f"{number:,}" for number in (size.tokens, size.words, size.documents)),
        f"in {partitions} Spark tasks" if partitions else "in this process",
    )
    if partitions is None:  # Every stage then takes its documents from this process's memory.
        corpus = replace(corpus, training=ThreadBatches.of(corpus.training.collect().copy))

    def open_stage(thinning: int) -> Shards:
        sample, given = samples[thinning], run.partitions and -(-run.partitions // thinning)
        own = run.replace(partitions=given)
        return open_shards(sample, plan, partitions and _partitions(sample, plan, own))

    def attempt(number: int) -> Fit:
        """Further tries are too short to need snapshots."""
        return fit_in_stages(
            open_stage,
            replace(plan, seed=plan.seed ^ number << 56),
            None if number else snapshots,
            lambda stage, iteration: report(number * len(plan.stages) + stage, iteration),
        )

    with _samples(corpus, plan) as samples:
        plan = without_thin_stages(plan, np.array([each.size.tokens for each in samples.values()]))
        with progress(plan.stages * plan.tries) as report:
            phases.end("preparing")
            fits = list(map(attempt, range(plan.tries)))
            phases.end("sampling")
    # Rounded, since its last bits depend on the CPU.
    return max(fits, key=lambda fit: round(fit.history["log_likelihood"][-1].as_py()))


@contextmanager
def _samples(corpus: Corpus, plan: Plan) -> Iterator[dict[int, Corpus]]:
    """Each stage's documents, by its thinning."""
    if not plan.later:
        yield {1: corpus}
        return
    stages, samples = plan.stages[:-1], {}
    # It holds the smaller samples, so one pass over the corpus serves them all.
    with corpus.training.map(partial(thinned, stages[-1].thinning, plan.seed)).cached() as largest:
        measure, none = partial(sample_sizes, stages, plan.seed), np.zeros((len(stages), 2), int)
        sizes = largest.map(measure).reduce(np.add, none).tolist()
        for stage, (documents, tokens) in zip(stages, sizes, strict=True):
            bags = largest.map(partial(thinned, stage.thinning, plan.seed))
            samples[stage.thinning] = replace(
                corpus, training=bags, size=CorpusSize(documents, tokens, corpus.size.words)
            )
        yield samples | {1: corpus}


def open_shards(corpus: Corpus, plan: Plan, partitions: int | None) -> Shards:
    if partitions is None:
        bags = Bags.join(corpus.training.collect())
        return ThreadShards(bags, corpus.size.words, cores(), serial=plan.kernel == "exact")
    word_cells = np.minimum(corpus.word_counts, plan.topics)
    return corpus.engine.shards(corpus.training, word_cells, partitions)
