"""The commit, interrupted before each of its steps in turn."""

from contextlib import suppress

import pytest

from lda_spark.errors import UserError
from lda_spark.store.finished import DamagedError
from lda_spark.store.whole_files import read_json, write_json
from tests.store.stores import (
    Killed,
    Store,
    at_step,
    every_step,
    failing_at,
    killed_at,
    read_result,
    strays,
    write_result,
)


@pytest.fixture(params=["local", "hdfs", "s3"])
def empty(request):
    return Store(request.param)


@pytest.fixture
def old(empty):
    store = empty.copy()
    write_result(store.folder(), "old")
    return store


def write_new(folder):
    return write_result(folder, "new")


def overwrite(folder):
    return write_result(folder, "new", overwrite=True)


def after_each_interruption(start, act, interruption):
    for step in every_step(start, act):
        store = start.copy()
        with suppress(Killed, OSError):
            act(store.folder(interruption(step)))
        yield store


@pytest.mark.parametrize("interruption", [killed_at, failing_at])
def test_a_first_run_leaves_all_or_nothing_and_a_rerun_finishes(empty, interruption):
    seen = set()
    for store in after_each_interruption(empty, write_new, interruption):
        found = None
        with suppress(DamagedError):  # half a manifest
            found = read_result(store.folder())
        seen.add(found)
        assert write_new(store.folder()) == (found is None)
        assert read_result(store.folder()) == "new"
        assert not strays(store.folder())
    assert seen == {None, "new"}


@pytest.mark.parametrize("interruption", [killed_at, failing_at])
def test_overwriting_leaves_the_old_or_the_new_and_a_rerun_finishes(old, interruption):
    seen = set()
    for store in after_each_interruption(old, overwrite, interruption):
        found = read_result(store.folder())
        seen.add(found)
        assert overwrite(store.folder()) == (found == "old")
        assert read_result(store.folder()) == "new"
        assert not strays(store.folder())
    assert seen == {"old", "new"}


def test_a_failed_write_takes_its_rows_out_of_the_old_tables(old):
    for store in after_each_interruption(old, overwrite, failing_at):
        if read_result(store.folder()) == "old":
            assert not [path for path in strays(store.folder()) if not path.startswith("_")]


def test_a_rerun_that_is_killed_too_loses_nothing(old):
    for once in list(after_each_interruption(old, overwrite, killed_at))[::5]:
        for twice in after_each_interruption(once, overwrite, killed_at):
            assert read_result(twice.folder()) in ("old", "new")


def race(start, overwrites):
    """A rival runs from start to end before each step of another run. Yields who succeeded."""

    def run(label, folder):
        with suppress(UserError, OSError):
            write_result(folder, label, overwrites)
            succeeded.append(label)

    succeeded = []
    for step in every_step(start, lambda folder: run("slow", folder)):
        store, succeeded = start.copy(), []
        run("slow", store.folder(at_step(step, lambda store=store: run("quick", store.folder()))))
        yield store, succeeded


def test_of_two_first_runs_exactly_one_succeeds(empty):
    winners = set()
    for store, succeeded in race(empty, overwrites=False):
        assert succeeded == [read_result(store.folder())]
        winners.update(succeeded)
    assert winners == {"slow", "quick"}


def test_two_runs_that_overwrite_never_mix(old):
    without_manifest = 0
    for store, succeeded in race(old, overwrites=True):
        found = read_result(store.folder())
        assert found in (*succeeded, None)
        without_manifest += found is None
    # The two steps of the one delete that no fence stops, after the old manifest is copied aside.
    assert without_manifest == (2 if old.like == "s3" else 0)


def test_a_retry_of_the_finished_command_leaves_a_running_overwrite_alone(old):
    def retry():
        assert not write_result(old.folder(), "old")

    assert overwrite(old.folder(at_step(15, retry)))
    assert read_result(old.folder()) == "new"


def test_a_reader_whose_model_is_overwritten_gets_a_whole_one_or_is_told(old):
    outcomes = set()
    for step in every_step(old, read_result):
        store = old.copy()
        try:
            outcomes.add(
                read_result(store.folder(at_step(step, lambda s=store: overwrite(s.folder()))))
            )
        except UserError as error:
            outcomes.add(str(error))
    assert outcomes == {"new", "/out was overwritten while it was being read. Try again."}


@pytest.mark.parametrize("interruption", [killed_at, failing_at])
def test_a_small_file_is_replaced_whole(empty, interruption):
    write_json(empty.folder() / "pointer", "old")
    seen = set()
    for store in after_each_interruption(
        empty, lambda folder: write_json(folder / "pointer", "new"), interruption
    ):
        seen.add(read_json(store.folder() / "pointer"))
        write_json(store.folder() / "pointer", "newer")
        assert store.files["/out/pointer"] == b'"newer"\n'
    assert seen == {"old", "new"}
