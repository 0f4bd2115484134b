"""Credible intervals, as Beta distributions. Importing this is quick.

Were each token's topic known, the posteriors would be Dirichlet, with a concentration of all the
counts and priors. A token that several topics could have made tells less, so each concentration
here is the smaller one that matches the posterior's curvature. docs/model.md has the formulas.
"""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from scipy.sparse import csr_array
lazy from scipy.special import betaincinv

from lda_spark.arrays.layout import Array
lazy from lda_spark.arrays.bags import Bags
lazy from lda_spark.model.topics import Topics
lazy from lda_spark.sampling.inference import token_probabilities

_TINY = 1e-12


def beta_interval(means: Array, concentrations: Array, level: float) -> tuple[Array, Array]:
    """The equal-tailed bounds."""
    means, tail = means.astype(np.float64), (1 - level) / 2
    # With one topic or one word the mean is 1, and the rest has no mass.
    own, rest = means * concentrations, np.maximum((1 - means) * concentrations, _TINY)
    return betaincinv(own, rest, tail), betaincinv(own, rest, 1 - tail)


def weight_concentrations(bags: Bags, weights: Array, topics: Topics) -> Array:
    """[documents, topics]: the information that a document has on each weight against the rest."""
    bags, theta = bags.sorted(), weights.astype(np.float64)
    surprises = 1 / token_probabilities(bags, weights, topics.phi).astype(np.float64)
    # The sums over its tokens of each topic's responsibility, and of the square of that.
    first, second = (theta**n * _phi_sums(bags, surprises**n, topics, n) for n in (1, 2))
    lengths, alpha, prior = bags.lengths[:, None], topics.alpha, math.fsum(topics.alpha)
    from_tokens = np.maximum(second - 2 * theta * first + lengths * theta**2, 0)
    from_prior = alpha * (1 - theta) ** 2 + (prior - alpha) * theta**2
    information = (from_tokens + from_prior) / np.maximum(theta * (1 - theta), _TINY)
    return np.clip(information, prior, lengths + prior)


def _phi_sums(bags: Bags, factors: Array, topics: Topics, power: int) -> Array:
    """[documents, topics]: the sum over its tokens of a factor times this power of phi."""
    counts = topics.word_topic
    words, places = np.unique(bags.words, return_inverse=True)
    tokens = csr_array((factors, places, bags.offsets), (len(bags), len(words)))
    cells = csr_array((counts.values, counts.topics, counts.offsets), (counts.words, len(topics)))
    cells, floor = cells[words], topics.probabilities(np.zeros(len(topics))) ** power
    cells.data = topics.probabilities(cells.data, cells.indices) ** power - floor[cells.indices]
    sums: Array = (tokens @ cells).toarray() + tokens.sum(axis=1)[:, None] * floor
    return sums


def with_word_intervals(
    topics: pa.Table, vocabulary: pa.Table, alpha: Sequence[float], beta: float, level: float
) -> pa.Table:
    """The `topics` table with bounds on its top words."""
    lists = topics["top_word_probabilities"].combine_chunks()
    means = lists.flatten().to_numpy()
    tokens = (
        topics["tokens"].take(pc.list_parent_indices(lists)).to_numpy() + len(vocabulary) * beta
    )
    ids = pc.index_in(pc.list_flatten(topics["top_words"]), vocabulary["word"])
    own = np.minimum(means * tokens / np.maximum(vocabulary["count"].take(ids).to_numpy(), 1), 1)
    # A word that is the topic's alone is certain. Otherwise only its document tells whose it is.
    certainty = own + (1 - own) / (1 + math.fsum(alpha))
    bounds = beta_interval(means, tokens * certainty, level)
    columns = dict(zip(topics.column_names, topics.columns, strict=True))
    for name, values in zip(("top_word_lower", "top_word_upper"), bounds, strict=True):
        columns[name] = pa.ListArray.from_arrays(lists.offsets, values)
    return pa.table(columns)
