import numpy as np

from lda_spark.sampling.momentum import extrapolated
from tests.model.matrices import counts_of


def test_each_present_cell_goes_on_by_most_of_its_change_and_keeps_a_token():
    random = np.random.default_rng(0)
    before, now = random.integers(0, 40, (2, 50, 7)) * (random.random((2, 50, 7)) < 0.6)
    before[0, 0], now[0, 0] = 10**11, 10**12
    expected = np.maximum(np.floor(now + 0.875 * (now - before) + 0.5), 1)[now > 0]
    assert np.array_equal(extrapolated(counts_of(before), counts_of(now), 7), expected)
