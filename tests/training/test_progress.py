from lda_spark.training.progress import progress
from lda_spark.training.schedule import Schedule


def test_the_time_left_weighs_each_stage_by_its_sample(monkeypatch, caplog):
    now = [0]
    monkeypatch.setattr("lda_spark.training.progress.time.monotonic", lambda: now[0])
    with caplog.at_level("INFO"), progress([Schedule(20, 10), Schedule(5)]) as report:
        for iteration in range(1, 11):
            now[0] += 1
            report(0, iteration)
        now[0] += 20
        report(1, 1)
    assert caplog.messages == ["Iteration 10 of 25, 01:00 left.", "Iteration 21 of 25, 00:40 left."]
