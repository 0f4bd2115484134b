"""The same bits from a CPU without any of this one's vector instructions."""

import os
import subprocess
import sys

from numpy._core._multiarray_umath import __cpu_dispatch__

from lda_spark.sampling.inference import infer_weights
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.digests import digest
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, drawn_documents, size_of


def fingerprint(documents):
    bags, results = bags_of(documents), []
    for sampler in ("dense", "sparse", "exact"):
        settings = (
            ModelSettings(topics=20, alpha="auto"),
            SamplerSettings(sampler=sampler, iterations=40),
        )
        with ThreadShards(bags, 200, 2, serial=sampler == "exact") as shards:
            topics = fit(shards, make_plan(*settings, size_of(bags, 200))).topics
        results += [*topics.word_topic, topics.alpha, topics.beta, infer_weights(bags, topics.phi)]
    return digest(*results)


def test_a_generic_cpu_gives_the_same_topics_and_weights():
    documents = drawn_documents()
    generic = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
        "OPENBLAS_CORETYPE": "Nehalem",
    }
    script = "from tests.training.test_other_cpu import *; print(fingerprint(eval(input())))"
    other = subprocess.run(
        [sys.executable, "-c", script],
        input=repr(documents),
        env=os.environ | generic,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == fingerprint(documents)
