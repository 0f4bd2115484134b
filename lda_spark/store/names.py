"""Topic names: the one part of a finished model that may change."""

from collections.abc import Mapping

from lda_spark.errors import UserError
from lda_spark.store.finished import Finished
from lda_spark.store.whole_files import read_json, write_json

NAMES_FILE = "names.json"


def read_names(model: Finished) -> dict[int, str]:
    """Those of names.json, or else those that the model was made with."""
    file, manifest = model.location / NAMES_FILE, model.manifest
    try:
        stored = read_json(file)
        # The file may be left from a model that this one has overwritten.
        source = stored if stored and stored["model_id"] == manifest["model_id"] else manifest
        names = {int(topic): name.strip() for topic, name in source.get("names", {}).items()}
        if not all(0 <= topic < len(manifest["alpha"]) for topic in names):
            raise ValueError
    except ValueError, TypeError, KeyError, AttributeError:
        raise UserError(f"{file} is damaged. Delete it, and run `lda-spark name` again.") from None
    return names


def write_names(model: Finished, names: Mapping[int, str]) -> None:
    stored = {"model_id": model.manifest["model_id"], "names": dict(sorted(names.items()))}
    write_json(model.location / NAMES_FILE, stored)


def start_names(model: Finished) -> None:
    """After a commit: the file gets the model's own names, in place of an overwritten model's."""
    file = model.location / NAMES_FILE
    if model.manifest["names"]:
        write_names(model, {int(topic): name for topic, name in model.manifest["names"].items()})
    elif file.exists() and model.manifest["model_id"].encode() not in file.read():
        file.delete()
