import inspect

import pytest
from pyspark.ml import clustering

from lda_spark import UserError, ml
from lda_spark.ml import LDA
from lda_spark.ml.params import translate
from lda_spark.settings.training import ModelSettings, SamplerSettings


@pytest.mark.parametrize("name", ["LDA", "LocalLDAModel", "DistributedLDAModel"])
def test_every_public_name_of_mllib_is_here(name):
    theirs = {member for member in dir(getattr(clustering, name)) if not member.startswith("_")}
    assert theirs <= set(dir(getattr(ml, name)))


def test_every_parameter_of_mllib_is_taken_and_each_setter_sets_its_own():
    for name, parameter in inspect.signature(clustering.LDA).parameters.items():
        unset = {"seed": 3, "docConcentration": [0.5], "topicConcentration": 0.5}
        value, title = unset.get(name, parameter.default), name[0].upper() + name[1:]
        for stage in (LDA(**{name: value}), getattr(LDA(), f"set{title}")(value)):
            assert [param.name for param in stage.params if stage.isSet(param)] == [name]
            assert getattr(stage, f"get{title}")() == value


def test_mllibs_defaults_show_and_an_unknown_optimizer_is_refused():
    assert LDA().getOptimizeDocConcentration() is True
    with pytest.raises(UserError, match="'online' or 'em'"):
        translate(LDA(optimizer="nonsense"))


def test_the_defaults_are_those_of_train():
    wanted = translate(LDA(seed=None, docConcentration=None))
    assert (wanted.model, wanted.sampler) == (ModelSettings(topics=10), SamplerSettings())
    assert wanted.remarks == []


@pytest.mark.parametrize(
    ("params", "sweeps", "is_remarked"),
    [
        ({"maxIter": 20}, None, True),
        ({"maxIter": 5000}, 5000, False),
        ({"maxIter": 20, "iterations": 7}, 7, False),
    ],
)
def test_max_iter_never_lowers_the_sweeps(params, sweeps, is_remarked):
    wanted = translate(LDA(**params))
    assert wanted.sampler.iterations == sweeps
    assert bool(wanted.remarks) == is_remarked


@pytest.mark.parametrize(
    ("optimizer", "given", "meant"),
    [("em", 1.1, 0.1), ("EM", 6.0, 5.0), ("em", 0.5, 0.5), ("online", 1.1, 1.1)],
)
def test_priors_written_for_em_are_one_too_high(optimizer, given, meant):
    stage = LDA(optimizer=optimizer, docConcentration=[given], topicConcentration=given)
    assert translate(stage).model == ModelSettings(topics=10, alpha=meant, beta=meant)


def test_a_negative_seed_is_a_seed():
    assert translate(LDA(seed=-5)).sampler.seed not in (5, SamplerSettings().seed)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"k": 0}, "^k: "),
        ({"topicConcentration": -1}, "^topicConcentration: "),
        ({"k": 3, "docConcentration": [0.1, 0.2]}, "^docConcentration has 2 values"),
    ],
)
def test_a_bad_value_is_refused_under_its_own_name(params, message):
    with pytest.raises(UserError, match=message):
        translate(LDA(**params))


def test_an_unknown_parameter_is_refused():
    with pytest.raises(TypeError, match="numTopics"):
        LDA(numTopics=3)
