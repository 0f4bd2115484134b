import numpy as np

from lda_spark.corpus.selection import Selection
from lda_spark.evaluation import learned
from lda_spark.evaluation.learned import Learned
from tests.corpora import bags_of
from tests.themes import model_with

DOCUMENTS = bags_of([[word] for word in range(2000)])
FIRST_DAY, SECOND_DAY = np.arange(2000) < 800, np.arange(2000) // 800 == 1


def after(*runs):
    """The record of runs on (documents, selection), and which documents they really learned."""
    masks = [day & selection.training(DOCUMENTS) for day, selection in runs]
    records = [Learned.of(DOCUMENTS.take(m), run[1]) for m, run in zip(masks, runs, strict=True)]
    model = sum(records[1:], records[0]).recorded_in(model_with(["word"]))
    return Learned.by(model), np.any(masks, axis=0)


def test_a_small_history_is_known_exactly():
    record, truth = after((FIRST_DAY, Selection(1, 0.2)), (SECOND_DAY, Selection(2)))
    assert (record.seen(DOCUMENTS) == truth).all()
    assert (record.unseen(DOCUMENTS) == ~truth).all()


def test_a_large_history_falls_back_on_a_sample_and_the_hold_out(monkeypatch):
    monkeypatch.setattr(learned, "MAX_KEYS", 50)
    record, truth = after((FIRST_DAY, Selection(1, 0.3)), (SECOND_DAY, Selection(1, 0.1)))
    unseen, held_out = record.unseen(DOCUMENTS), Selection(1, 0.1).held_out(DOCUMENTS)
    assert len(record.keys) == 50
    assert not (unseen & truth).any()
    assert unseen[held_out].all()
    assert (unseen & ~held_out).any()


def test_one_seeds_hold_out_is_no_proof_once_another_seed_has_run(monkeypatch):
    monkeypatch.setattr(learned, "MAX_KEYS", 50)
    record, truth = after((FIRST_DAY, Selection(1, 0.3)), (FIRST_DAY, Selection(2, 0.3)))
    assert not (record.unseen(DOCUMENTS) & truth).any()
