import errno
import os

import pytest

from lda_spark import UserError
from lda_spark.store.finished import MODEL, Finished
from lda_spark.store.locations import LocalLocation
from lda_spark.store.output import Output
from lda_spark.store.pointers import Pointer
from tests.store.stores import InMemory, Store, read_result, write_result


def test_a_disk_that_fails_after_the_commit_costs_no_file(tmp_path, monkeypatch):
    folder, real_stat, failures = LocalLocation(tmp_path / "model"), os.stat, []

    def stat(path, **options):
        if failures:
            raise failures.pop()
        return real_stat(path, **options)

    def tidy(_):
        failures.append(OSError(errno.EIO, "Input/output error"))
        raise failures[0]

    monkeypatch.setattr(os, "stat", stat)
    monkeypatch.setattr(Output, "_tidy", tidy)
    write_result(folder, "whole")
    assert not failures
    assert read_result(folder, MODEL) == "whole"


@pytest.mark.parametrize("question", ["exists", "is_folder", "children", "files"])
def test_only_not_found_means_absent(tmp_path, question):
    (tmp_path / "loop").symlink_to("loop")
    assert not getattr(LocalLocation(tmp_path / "missing"), question)()
    with pytest.raises(OSError, match="symbolic links"):
        getattr(LocalLocation(tmp_path / "loop"), question)()


def pointer_to(uri):
    model, file = (InMemory(Store("hdfs"), path, None) for path in (uri, "/other/current.json"))
    return Pointer.to(Finished(model, {"model_id": "1"}), file)


def test_a_pointer_holds_the_address_as_it_is_and_never_a_login():
    uri = "hdfs://nn:8020/user/a@corp.example/models/m?key=1"
    assert pointer_to(uri).model == uri
    with pytest.raises(UserError, match="login"):
        pointer_to("s3://key:secret@bucket/m")
