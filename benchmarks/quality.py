"""One evaluator for every system's topics. It shares no code with the product."""

from dataclasses import dataclass

import numpy as np

from benchmarks.tokens import Tokens

TOP_WORDS = 10
FOLD_IN_STEPS = 50


@dataclass(frozen=True)
class Topics:
    """A trained model: `phi` is words x topics, and `alpha` has one value or one per topic."""

    phi: np.ndarray
    alpha: np.ndarray | float

    @staticmethod
    def from_counts(word_topic: np.ndarray, alpha: np.ndarray | float, beta: float) -> Topics:
        smoothed = word_topic.astype(np.float32) + np.float32(beta)
        return Topics(smoothed / smoothed.sum(axis=0, dtype=np.float64).astype(np.float32), alpha)

    def weights(self, words: np.ndarray) -> np.ndarray:
        rows = self.phi[words]
        theta = np.full(rows.shape[1], 1 / rows.shape[1], np.float32)
        for _ in range(FOLD_IN_STEPS):
            theta = (theta * ((1 / (rows @ theta)) @ rows) + self.alpha).astype(np.float32)
            theta /= theta.sum()
        return theta


class Evaluator:
    def __init__(self, tokens: Tokens) -> None:
        random = np.random.default_rng(0)
        self._halves = [np.array_split(random.permutation(words), 2) for words in tokens.held_out]
        self._occurs = (tokens.training_counts() > 0).astype(np.float32).tocsc()

    def scores(self, topics: Topics) -> dict[str, float]:
        return {"perplexity": self.perplexity(topics), "npmi": self.npmi(topics)}

    def perplexity(self, topics: Topics) -> float:
        """By document completion: weights from one half, the score from the other."""
        logs = [np.log(topics.phi[scored] @ topics.weights(seen)) for seen, scored in self._halves]
        return float(np.exp(-np.concatenate(logs).mean(dtype=np.float64)))

    def npmi(self, topics: Topics) -> float:
        """The mean over pairs of top words, by training document. A pair never seen scores -1."""
        first, second = np.triu_indices(TOP_WORDS, 1)
        scores = []
        for column in np.ascontiguousarray(topics.phi.T):
            occurs = self._occurs[:, np.argpartition(-column, TOP_WORDS)[:TOP_WORDS]]
            joint = (occurs.T @ occurs).toarray().astype(float) / self._occurs.shape[0]
            both, single = joint[first, second], joint.diagonal()
            with np.errstate(all="ignore"):
                npmi = np.log(both / (single[first] * single[second])) / -np.log(both)
            scores.append(np.where(both > 0, npmi, -1).mean())
        return float(np.mean(scores))
