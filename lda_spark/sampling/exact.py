"""The plain serial collapsed Gibbs sampler: the reference, and the best on very small corpora."""

import numpy as np

from lda_spark.arrays.layout import Array, owners_of
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.compiler import kernel
from lda_spark.sampling.conditional import UNIT, Conditional, next_draw


def sweep_exact(block: Block, old: Array, conditional: Conditional, states: Array) -> Array:
    """New assignments, with every count kept live. The block must hold the whole corpus."""
    counts, totals, alpha, beta = conditional
    word_topic = counts.dense(np.arange(counts.words), len(alpha))
    doc_topic = np.zeros((len(block.keys), len(alpha)))
    np.add.at(doc_topic, (block.documents, old), 1)
    tokens = (owners_of(block.offsets), block.documents, old.copy())
    _sweep(tokens, (word_topic, doc_topic, totals.copy()), alpha, beta, states, alpha.copy())
    return tokens[2]


@kernel
def _sweep(
    tokens: tuple[Array, Array, Array],
    counts: tuple[Array, Array, Array],
    alpha: Array,
    beta: float,
    states: Array,
    cumulative: Array,
) -> None:
    words, documents, assignments = tokens
    word_topic, doc_topic, topic_totals = counts
    beta_sum = len(word_topic) * beta
    for token in range(len(words)):
        word, document, topic = words[token], documents[token], np.int64(assignments[token])
        word_topic[word, topic] -= 1
        doc_topic[document, topic] -= 1
        topic_totals[topic] -= 1

        total = 0.0
        for k in range(len(alpha)):
            phi = (word_topic[word, k] + beta) / (topic_totals[k] + beta_sum)
            total += (doc_topic[document, k] + alpha[k]) * phi
            cumulative[k] = total
        target, topic = next_draw(states, document) * UNIT * total, np.int64(0)
        while cumulative[topic] <= target:
            topic += 1

        word_topic[word, topic] += 1
        doc_topic[document, topic] += 1
        topic_totals[topic] += 1
        assignments[token] = topic
