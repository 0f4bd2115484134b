"""The share of the training loop's time that goes to the scores in `history`.

python -m benchmarks.score_cost CORPORA WORK CORPUS:TOPICS ...
"""

import sys
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.ours import bags_of, size_of
from benchmarks.tokens import Tokens, load_tokens
from lda_spark.machine import cores
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training import loop, scores
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards


def measure(tokens: Tokens, topics: int) -> tuple[float, float]:
    """The seconds of the scores, and of the whole loop."""
    plan = make_plan(ModelSettings(topics=topics, alpha=(0.1,)), SamplerSettings(), size_of(tokens))
    spent = []

    def timed_score(*arguments):
        started = time.perf_counter()
        values = scores.score(*arguments)
        spent.append(time.perf_counter() - started)
        return values

    with (
        ThreadShards(bags_of(tokens), tokens.words, cores()) as shards,
        patch.object(loop, "score", timed_score),
    ):
        started = time.perf_counter()
        loop.fit(shards, plan)
        return sum(spent), time.perf_counter() - started


if __name__ == "__main__":
    corpora, work, *runs = sys.argv[1:]
    for run in runs:
        name, topics = run.split(":")
        part, whole = measure(load_tokens(Path(corpora), name, Path(work)), int(topics))
        print(f"{name}, K = {topics}: {part:.3f} s of {whole:.2f} s, {part / whole:.1%}")
