import numpy as np
import pytest

from lda_spark.arrays.bags import Bags
from lda_spark.protocols.shards import ShardsLostError
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.locations import LocalLocation
from lda_spark.store.snapshots import RunState, Snapshots
from lda_spark.training.loop import fit
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.threads import ThreadShards
from tests.store.stores import Killed, Store, every_step, failing_at, killed_at

ITERATIONS = 20
SIZE = CorpusSize(documents=60, tokens=1200, words=40)


def run(folder=None, stop_after=None, threads=1, shards=ThreadShards):
    """The model's bits, and the iterations that were run for them."""
    random = np.random.default_rng(0)
    bags = Bags(
        random.integers(0, 2**63, SIZE.documents).astype(np.uint64),
        np.linspace(0, SIZE.tokens, SIZE.documents + 1).astype(np.int64),
        random.integers(0, SIZE.words, SIZE.tokens).astype(np.int32),
    )
    sampler = SamplerSettings(iterations=ITERATIONS, sampler="dense")
    plan, done = make_plan(ModelSettings(topics=3, alpha="auto"), sampler, SIZE), []

    def count(iteration):
        done.append(iteration)
        if iteration == stop_after:
            raise Killed

    with shards(bags, SIZE.words, threads) as opened:
        fitted = fit(opened, plan, folder and Snapshots(folder, seconds=0), count)
    topics, history = fitted.topics, fitted.history.drop_columns("seconds").to_pylist()
    return ([a.tobytes() for a in (*topics.word_topic, topics.alpha)], topics.beta, history), done


@pytest.fixture(scope="module")
def undisturbed():
    return run()[0]


def stopped(folder, iteration):
    with pytest.raises(Killed):
        run(folder, stop_after=iteration)
    return folder


@pytest.mark.parametrize("iteration", range(1, ITERATIONS))
def test_a_run_resumes_after_any_iteration_to_the_same_bits(undisturbed, iteration):
    model, done = run(stopped(Store("s3").folder(), iteration), threads=3)
    assert done[0] == iteration + 1
    assert model == undisturbed


def test_a_kill_during_a_snapshot_leaves_that_one_or_the_one_before(undisturbed):
    start, resumed_at = Store("s3"), set()
    stopped(start.folder(), ITERATIONS - 2)
    for step in every_step(start, run):
        store = start.copy()
        with pytest.raises(Killed):
            run(store.folder(killed_at(step)))
        model, done = run(store.folder())
        assert model == undisturbed
        resumed_at.add(done[0])
    assert resumed_at == {ITERATIONS - 1, ITERATIONS}


@pytest.mark.parametrize("pattern", ["*/state.npz", "*/assignments/*"])
@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
def test_a_damaged_snapshot_costs_only_time(undisturbed, tmp_path, pattern, damage):
    folder = stopped(LocalLocation(tmp_path), 16)
    [file] = tmp_path.glob(pattern)
    data, inside = file.read_bytes(), 200
    file.unlink()
    if damage != "delete":
        rest = bytes([data[inside] ^ 1]) + data[inside + 1 :] if damage == "flip" else b""
        file.write_bytes(data[:inside] + rest)
    model, done = run(folder)
    assert done[0] == 1
    assert model == undisturbed


def test_a_snapshot_that_cannot_be_written_does_not_stop_the_run(undisturbed, caplog):
    assert run(Store("s3").folder(failing_at(3)))[0] == undisturbed
    assert "goes on without this snapshot: No space left" in caplog.text


def losing(times):
    losses = iter(range(times))

    class Losing(ThreadShards):
        def sweep(self, sweep, before):
            if sweep.iteration == 15 and next(losses, None) is not None:
                self.assignments = None
                raise ShardsLostError("gone")
            return super().sweep(sweep, before)

    return Losing


@pytest.mark.parametrize(("snapshots", "sweeps"), [(True, ITERATIONS), (False, ITERATIONS + 14)])
def test_lost_shards_are_restored_or_redone(undisturbed, snapshots, sweeps):
    model, done = run(Store("local").folder() if snapshots else None, shards=losing(1))
    assert (model, len(done)) == (undisturbed, sweeps)


def test_losses_without_progress_end_the_run():
    with pytest.raises(ShardsLostError):
        run(shards=losing(100))


def test_snapshots_are_spaced_by_their_cost(monkeypatch):
    now, saving = [0], []
    monkeypatch.setattr("lda_spark.store.snapshots.time.monotonic", lambda: now[0])

    def save(_):
        saving.append(10)
        now[0] += 10

    snapshots = Snapshots(Store("local").folder())
    for iteration in range(10_000):
        now[0] += 1
        snapshots.save_if_due(RunState(np.ones(2), 0.1, iteration), save)
    assert 0.03 < sum(saving) / now[0] < 0.05
