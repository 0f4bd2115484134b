import numpy as np
import pytest

from lda_spark.evaluation.shared_words import SharedWords
from lda_spark.model import perplexity
from lda_spark.model.perplexity import completion, halves
from tests.corpora import bags_of, drawn_documents
from tests.model.matrices import phi_of, random_matrix, topics_of
from tests.themes import model_with

MATRIX, ALPHA = random_matrix(200, 4), np.array([0.2, 0.5, 1.0, 0.3])
DOCUMENTS = drawn_documents(60, length=12, beta=0.5)


def lists(bags):
    return [part.tolist() for part in np.split(bags.words, bags.offsets[1:-1])]


def textbook_perplexity(seen, scored):
    phi, logs = phi_of(MATRIX, 0.01), []
    for given, rest in zip(seen, scored, strict=True):
        theta = np.full(4, 0.25)
        for _ in range(300):
            shares = phi[given] * theta
            expected = (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0)
            theta = (expected + ALPHA) / (len(given) + ALPHA.sum())
        logs += np.log(phi[rest] @ theta).tolist()
    return np.exp(-np.mean(logs))


def test_completion_follows_the_formula():
    bags = bags_of(DOCUMENTS)
    held_out = completion(bags, topics_of(MATRIX, ALPHA)).perplexity
    assert held_out == pytest.approx(textbook_perplexity(*map(lists, halves(bags))), rel=2e-3)
    # Scoring the tokens that the weights were fitted to would flatter the model.
    assert textbook_perplexity(DOCUMENTS, DOCUMENTS) < 0.9 * held_out


def test_one_even_topic_has_the_perplexity_of_the_vocabulary():
    score = completion(bags_of([[0, 1, 2, 3, 3], [4], [], [5, 6]]), topics_of(np.ones((7, 1))))
    assert score.perplexity == pytest.approx(7)
    assert (score.tokens, score.documents) == (3, 2)


def test_nothing_to_score_has_no_perplexity():
    assert completion(bags_of([[], [1]]), topics_of(MATRIX)).perplexity is None


def test_halves_split_each_document_at_random_whatever_its_order():
    documents = [list(range(first, first + 9)) for first in range(400)]
    seen, scored = map(lists, halves(bags_of(documents)))
    assert [sorted(a + b) for a, b in zip(seen, scored, strict=True)] == documents
    places = np.bincount((np.array(scored) - np.arange(400)[:, None]).ravel())
    assert places / 400 == pytest.approx(np.full(9, 4 / 9), abs=0.08)
    assert lists(halves(bags_of([words[::-1] for words in documents]))[1]) == scored


def test_the_score_is_exactly_the_same_in_any_parts(monkeypatch):
    topics = topics_of(MATRIX)
    whole = completion(bags_of(DOCUMENTS), topics)
    monkeypatch.setattr(perplexity, "WEIGHTS_PER_BATCH", 28)
    parts = DOCUMENTS[:16:-1], DOCUMENTS[:17]
    assert completion(bags_of(parts[0]), topics) + completion(bags_of(parts[1]), topics) == whole


def test_shared_words_keep_their_odds_and_sum_to_one():
    first, second = model_with(["b", "a", "x"], ["c", "x"]), model_with(["c", "aa", "b", "a"])
    shared = SharedWords.of(first, second)
    assert shared.ids.tolist() == [0, 1, 2, -1]
    for model, topics in ((first, shared.first), (second, shared.second)):
        phi = model.topics.phi_rows(np.array([model.vocabulary.ids[word] for word in "abc"]))
        assert topics.phi_rows(np.arange(3)) == pytest.approx(phi / phi.sum(axis=0))
