"""Each run is a new process, on a copy of the package whose files the test may change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lda_spark

KERNEL = """
from lda_spark.sampling.compiler import kernel
from lda_spark.sampling.part import part

def adding(amount):
    return kernel(lambda value: part(value) + amount)
"""
PART = "from lda_spark.sampling.compiler import step\npart = step(lambda value: value * {})"
RUN = """
from lda_spark.sampling.whole import adding
kernels = [adding(amount) for amount in {}]
print(*(add(10) for add in kernels), sum(add.stats.cache_hits.total() for add in kernels))
"""


@pytest.fixture
def sampling(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(lda_spark.__file__).parent, tmp_path / "lda_spark", ignore=ignore)
    (copy / "sampling/whole.py").write_text(KERNEL)
    (copy / "sampling/part.py").write_text(PART.format(2))
    return copy / "sampling"


def results_and_hits(sampling, *amounts, before=""):
    variables = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", before + RUN.format(amounts)]
    printed = subprocess.check_output(command, cwd=sampling.parents[1], env=variables)
    *results, hits = map(int, printed.split())
    return results, hits


def test_code_is_kept_until_any_of_its_sources_changes(sampling):
    assert results_and_hits(sampling, 1, 2) == ([21, 22], 0)
    assert results_and_hits(sampling, 2, 1, 3) == ([22, 21, 23], 2)
    (sampling / "part.py").write_text(PART.format(5))
    assert results_and_hits(sampling, 1) == ([51], 0)


def test_a_full_disk_neither_stops_a_kernel_nor_leaves_it_anothers_code(sampling):
    assert results_and_hits(sampling, 1) == ([21], 0)
    (sampling / "whole.py").write_text(KERNEL + "# The next release\n")
    small_files = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (3000, 3000))"
    assert results_and_hits(sampling, 2, before=small_files) == ([22], 0)
    assert results_and_hits(sampling, 2) == ([22], 0)
