import numpy as np
import pytest

from lda_spark.errors import UserError
from lda_spark.protocols.engine import Resources
from lda_spark.runs.fitting import _require_room
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.memory import estimate_memory
from lda_spark.training.plan import CorpusSize, make_plan

GB = 10**9


def needs(topics, words, count, shards):
    size = CorpusSize(10**6, words * count, words)
    plan = make_plan(ModelSettings(topics=topics), SamplerSettings(), size)
    return estimate_memory(np.full(words, count), size, plan, shards)


def test_the_driver_needs_no_more_for_more_documents_or_shards():
    assert needs(100, 10_000, 10**3, 2).driver == needs(100, 10_000, 10**7, 5000).driver


@pytest.mark.parametrize(
    ("resources", "setting"),
    [
        (Resources(100, False, True, GB // 2, 0), "spark.driver.maxResultSize"),
        (Resources(100, False, True, 0, GB), "spark.executor.pyspark.memory"),
    ],
)
def test_a_refusal_names_the_setting_to_raise(resources, setting, monkeypatch):
    monkeypatch.setattr("lda_spark.runs.fitting.memory_bytes", lambda: 100 * GB)
    _require_room(resources, needs(100, 10_000, 10**5, 100), 100)
    with pytest.raises(UserError, match=setting):
        _require_room(resources, needs(2000, 100_000, 10**5, 400), 400)
