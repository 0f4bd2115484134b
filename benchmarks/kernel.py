"""Tokens per second on one core: our sweep with its delta, and tomotopy's."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.ours import bags_of, size_of
from benchmarks.peers import ALPHA, BETA, Trial, run_tomotopy
from benchmarks.tokens import load_tokens
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.schedule import Schedule
from lda_spark.training.threads import ThreadShards

WARM_UP, TIMED = 3, 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    parser.add_argument(
        "--cases", nargs="+", default=["imdb:100", "20ng:20", "20ng:100", "20ng:1000"]
    )
    arguments = parser.parse_args()
    sweeps = WARM_UP + TIMED
    for case in arguments.cases:
        corpus, topics = case.split(":")
        tokens = load_tokens(arguments.corpora, corpus, arguments.work)
        (before, _), (after, _) = run_tomotopy(
            Trial(tokens, int(topics), 1, (WARM_UP, sweeps), cores=1)
        )
        model, size = ModelSettings(topics=topics, alpha=ALPHA, beta=BETA), size_of(tokens)
        plain = Schedule(sweeps, average_after=sweeps - 1)
        plan = replace(make_plan(model, SamplerSettings(), size), schedule=plain)
        with ThreadShards(bags_of(tokens), tokens.words, 1) as shards:
            ours = np.median(fit(shards, plan).history["seconds"][WARM_UP:])
        theirs, millions = (after - before) / TIMED, size.tokens / 1e6
        print(
            f"| {corpus}, K = {topics} | {millions / theirs:.1f} | {millions / ours:.1f} "
            f"| {theirs / ours:.1f}× |",
            flush=True,
        )


if __name__ == "__main__":
    main()
