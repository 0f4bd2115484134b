"""Credible intervals from the Beta marginals of a Dirichlet posterior. Importing this is quick."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

CAVEAT = (
    "The intervals take the tokens' assignments to topics as known, "
    "so they understate the uncertainty."
)

_TINY = 1e-12


def beta_interval(
    means: NDArray[Any], concentrations: NDArray[Any], level: float
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The equal-tailed bounds. A concentration is all of a Dirichlet's counts and priors."""
    from scipy.special import betaincinv

    means, tail = means.astype(np.float64), (1 - level) / 2
    # With one topic or one word the mean is 1, and the rest has no mass.
    own, rest = means * concentrations, np.maximum((1 - means) * concentrations, _TINY)
    return betaincinv(own, rest, tail), betaincinv(own, rest, 1 - tail)


def with_word_intervals(topics: pa.Table, prior_mass: float, level: float) -> pa.Table:
    """The `topics` table with bounds on its top words. `prior_mass` is words times beta."""
    means = topics["top_word_probabilities"].combine_chunks()
    tokens = topics["tokens"].take(pc.list_parent_indices(means)).to_numpy()
    bounds = beta_interval(means.flatten().to_numpy(), tokens + prior_mass, level)
    columns = dict(zip(topics.column_names, topics.columns, strict=True))
    for name, values in zip(("top_word_lower", "top_word_upper"), bounds, strict=True):
        columns[name] = pa.ListArray.from_arrays(means.offsets, values)
    return pa.table(columns)
