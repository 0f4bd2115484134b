import numpy as np
import pytest

from lda_spark import UserError
from lda_spark.model.topics import Topics
from lda_spark.settings.updating import UpdateSettings
from lda_spark.training.plan import CorpusSize
from lda_spark.updating.fading import GUIDANCE, Update, decay_of
from tests.corpora import dense
from tests.themes import model_with

# Words a, b and c. Topic 0 has 120 of a and 60 of b, and topic 1 has 120 of c and 60 of b.
OLD = model_with(["a", "b"], ["c", "b"]).topics


def step_of(word_ids, word_counts, decay, new_topics=0, earlier=0):
    word_counts = np.array(word_counts)
    return Update.of(OLD, np.array(word_ids), word_counts, word_counts + earlier, decay, new_topics)


def test_old_counts_fade_follow_their_words_and_absorb_the_batch():
    step = step_of([2, -1, 0], [1] * 4, decay=0.5, new_topics=1)
    assert dense(step.faded.word_topic, 3).tolist() == [[0, 60, 0], [0] * 3, [60, 0, 0], [0] * 3]
    assert step.faded.alpha == pytest.approx([0.1, 0.2, 0.15])
    absorbed = step.absorb(model_with(["a"], ["b", "c"], ["d"]).topics)
    assert absorbed.totals.tolist() == [180, 240, 120]


@pytest.mark.parametrize(
    ("waited", "decay", "count"), [(0, 1, 120), (60, 1, 180), (60, 0.5, 150), (10**6, 1, 1080)]
)
def test_a_new_word_is_credited_with_the_tokens_that_it_had_while_it_waited(waited, decay, count):
    step = step_of([0, 1, 2], [120, 60, 60, 120], decay, earlier=np.array([120, 120, 120, waited]))
    absorbed = step.absorb(model_with(["a", "b"], ["d", "c"]).topics)
    counts = dense(absorbed.word_topic, 2)
    assert counts[3].tolist() == [0, count]
    assert counts[0].tolist() == [120 * decay + 120, 0]


def test_counts_that_have_faded_away_take_no_room():
    step = step_of([0, 1, 2], [1] * 3, decay=1e-4)
    assert len(step.faded.word_topic.values) == 2


def test_the_prior_has_the_batchs_words_and_the_totals_of_all():
    step = step_of([0, 1, 2], [0, 5, 0], decay=1)
    plan = step.plan(10, 1, CorpusSize(1, 5, 3))
    assert dense(plan.prior, 2) / GUIDANCE == pytest.approx(
        np.array([[120] * 2, [60] * 2, [0] * 2])
    )
    assert not plan.learn_beta


@pytest.mark.parametrize("half_life", [0.5, 1, 7, 365])
def test_a_half_life_halves(half_life):
    assert decay_of(half_life, OLD, 1, 360) ** half_life == pytest.approx(0.5)


def test_extreme_half_lives():
    assert decay_of("none", OLD, 10**9, 360) == decay_of(1e300, OLD, 1, 360) == 1
    assert 0 <= decay_of(5e-324, OLD, 1, 360) < 1e-300


def test_by_default_small_batches_dont_wear_a_model_away():
    assert decay_of("auto", OLD, 360, 360) ** 5 == pytest.approx(0.5)
    assert decay_of("auto", OLD, 1, 360) == pytest.approx(356 / 360)
    topics = OLD
    for _ in range(500):
        scale = decay_of("auto", topics, 1, 360) + 1 / topics.totals.sum()
        counts = topics.word_topic._replace(values=topics.word_topic.values * scale)
        topics = Topics(counts, OLD.alpha, OLD.beta)
    assert topics.totals.sum() == pytest.approx(90)


@pytest.mark.parametrize("value", ["0", "-1", "nan", "soon"])
def test_a_bad_half_life_is_refused(value):
    with pytest.raises(UserError, match="--half-life: give a number of updates above 0"):
        UpdateSettings(half_life=value)
