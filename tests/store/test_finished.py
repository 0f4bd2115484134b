import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lda_spark import UserError, load_model
from lda_spark.cli.main import main
from lda_spark.store.finished import sealed

# Written by the first release. Every later one must open it, so it is never made again.
FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def model(tmp_path):
    return Path(shutil.copytree(FORMAT_1, tmp_path / "model"))


def edit_manifest(model, change, seal):
    manifest = json.loads((model / "manifest.json").read_text())
    change(manifest)
    (model / "manifest.json").write_text(json.dumps(sealed(manifest) if seal else manifest))


def test_a_model_of_format_1_opens_and_scores_as_it_did(capsys):
    model = load_model(FORMAT_1)
    saved = pq.read_table(FORMAT_1 / "doc_topics").to_pylist()
    assert {row["model_id"] for row in saved} == {model.model_id}
    for weights, row in zip(model.score([row["body"] for row in saved]), saved, strict=True):
        assert weights.tolist() == row["weights"]
    assert main(["topics", "--model", str(FORMAT_1)]) == 0
    assert "harbour" in capsys.readouterr().out


def test_a_newer_format_is_refused(model):
    edit_manifest(model, lambda manifest: manifest.update(format_version=3, files=[]), seal=False)
    with pytest.raises(UserError, match=r"format version 3.*Upgrade"):
        load_model(model)


@pytest.mark.parametrize("table", ["topics", "topic_words", "vocabulary", "history"])
@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
def test_a_damaged_table_is_refused(model, table, damage):
    [file] = (model / table).iterdir()
    data = bytearray(file.read_bytes())
    data[-20] ^= 1
    file.unlink()
    if damage != "delete":
        file.write_bytes(data if damage == "flip" else data[:-1])
    with pytest.raises(UserError, match=f"is damaged: {table}/part-"):
        load_model(model)


@pytest.mark.parametrize("content", [b"", b'{"producer": "lda-sp', b"\xff\xfe\x00", b"[]", b"{}"])
def test_a_manifest_that_is_no_manifest_is_refused(model, content, capsys):
    (model / "manifest.json").write_bytes(content)
    assert main(["topics", "--model", str(model)]) == 2
    assert "manifest.json" in capsys.readouterr().err


def test_a_manifest_without_any_one_of_its_entries_is_refused(model):
    whole = json.loads((model / "manifest.json").read_text())
    for name in whole:
        (model / "manifest.json").write_text(json.dumps({k: whole[k] for k in whole if k != name}))
        with pytest.raises(UserError, match=r"manifest\.json"):
            load_model(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest["files"].update({"../secret": 1}), "can't be one of its files"),
        (lambda manifest: manifest["files"].update({"/etc/hosts": 1}), "can't be one of its files"),
        (lambda manifest: manifest.update(files=None), "valid entry 'files'"),
        (lambda manifest: manifest.pop("alpha"), "lacks a model's entries"),
        (lambda manifest: manifest.update(beta=0.5), "don't match its model_id"),
    ],
)
def test_a_wrong_manifest_is_refused_whatever_its_checksum(model, change, message):
    edit_manifest(model, change, seal=True)
    with pytest.raises(UserError, match=message):
        load_model(model)


def test_files_that_the_manifest_does_not_list_are_not_read(model):
    [file] = (model / "topic_words").iterdir()
    shutil.copy(file, file.with_name("part-lda000000000000-00000.parquet"))
    assert load_model(model).model_id == load_model(FORMAT_1).model_id


def test_a_model_is_only_parquet_and_json():
    assert {file.suffix for file in FORMAT_1.rglob("*") if file.is_file()} == {".parquet", ".json"}
