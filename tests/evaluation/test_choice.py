import pytest

from lda_spark.errors import UserError
from lda_spark.evaluation.choice import Trial, recommend
from lda_spark.settings.evaluation import SelectionSettings
from lda_spark.settings.training import ModelSettings


def trial(topics, perplexities, coherence=0.1):
    rest = {"coherence": coherence, "fitted_alpha": 0.1, "fitted_beta": 0.02}
    setting = ModelSettings(topics=topics, alpha=0.1, beta="auto")
    return Trial(setting, [{"perplexity": value, **rest} for value in perplexities])


def test_a_summary_has_means_and_standard_errors():
    summary = trial(5, [100, 110, 120]).summary()
    assert (summary["topics"], summary["alpha"], summary["beta"]) == (5, 0.1, "auto")
    assert (summary["perplexity"], summary["perplexity_se"]) == (110, pytest.approx(10 / 3**0.5))


@pytest.mark.parametrize(
    ("more_topics", "recommended", "phrase"),
    [
        ([98, 196, 294], 20, "largest K"),  # A sure gain, though the folds differ far more.
        ([99.9, 199.9, 299.9], 10, "fewer topics, and"),  # Sure, but negligible.
        ([85, 215, 291], 10, "fewer topics, and"),  # Within the noise.
        ([110, 210, 310], 10, "K = 10, alpha = 0.1, beta = auto has the lowest"),
    ],
)
def test_more_topics_must_clearly_predict_better(more_topics, recommended, phrase):
    trials = [trial(5, [150, 250, 350]), trial(10, [100, 200, 300]), trial(20, more_topics)]
    best, reason = recommend(trials)
    assert best.setting.topics == recommended
    assert phrase in reason


def test_the_reason_names_a_more_coherent_setting():
    _, reason = recommend([trial(5, [20, 21], coherence=0.3), trial(10, [10, 11])])
    assert "consider K = 5" in reason


def test_candidates_are_every_combination_once():
    wanted = SelectionSettings(topics=["20,10", "10"], alpha="0.1,1/k", beta=0.01)
    found = [(each.topics, each.alpha, each.beta) for each in wanted.candidates()]
    assert found == [(k, alpha, 0.01) for k in (10, 20) for alpha in ((0.1,), "1/K")]
    assert SelectionSettings(topics=3).candidates() == [ModelSettings(topics=3)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"topics": "5,0"}, "--topics"),
        ({"topics": 5, "alpha": "0.1,much"}, "--alpha: give a number"),
        ({"topics": 5, "beta": "-1"}, "--beta: give a number"),
        ({"topics": 5, "folds": 1}, "--folds"),
        ({"topics": list(range(1, 1002))}, "over 1,000 settings"),
    ],
)
def test_bad_lists_name_their_flag(values, message):
    with pytest.raises(UserError, match=message):
        SelectionSettings(**values)
