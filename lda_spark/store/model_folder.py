"""A model as the tables and manifest of its folder, and back."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc

from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.counts import Counts
from lda_spark.store.finished import Finished
from lda_spark.store.names import read_names, start_names
from lda_spark.store.output import Output
from lda_spark.text.recipe import TextRecipe

DOC_TOPICS = "doc_topics"
_OWN_TABLES = ("topic_words", "vocabulary", "filtered_words", "waiting_words", DOC_TOPICS)

_FOLDERS: WeakKeyDictionary[Model, tuple[str, str]] = WeakKeyDictionary()


def folder_of(model: Model) -> tuple[str, str] | None:
    """The URI and the run of the folder that this very object was last read from or written to.

    With it a gate on a model in memory still keeps its folder from being published.
    """
    return _FOLDERS.get(model)


def write_model(model: Model, output: Output) -> Finished:
    """Commit the model, with any doc_topics table that is already staged."""
    stored = replace(model, vocabulary=model.vocabulary.without_rare_words())
    for name in stored.table_names:
        output.write_table(name, stored.table(name))
    entries = {"names": dict(model.names), "text_recipe": model.vocabulary.recipe.to_json()}
    finished = output.commit(model.manifest.fingerprint, model.facts | entries)
    start_names(finished)
    _FOLDERS[model] = finished.location.uri, finished.manifest["run"]
    return finished


def read_model(folder: Finished) -> Model:
    try:
        model = _model_of(folder)
    except (LookupError, TypeError, ValueError) as error:
        raise folder.damaged(f"it lacks a model's entries or columns ({error!r})") from None
    _FOLDERS[model] = folder.location.uri, folder.manifest["run"]
    return model


def _model_of(folder: Finished) -> Model:
    manifest = folder.manifest
    recipe = TextRecipe.from_json(manifest["text_recipe"])
    vocabulary = Vocabulary(folder.table("vocabulary"), folder.table("filtered_words"), recipe)
    if "waiting_words" in folder.table_names():
        vocabulary = replace(vocabulary, waiting=folder.table("waiting_words"))
    cells = folder.table("topic_words")
    words = pc.index_in(cells["word"], value_set=vocabulary.table["word"])
    if words.null_count:
        raise folder.damaged("topic_words has words that the vocabulary lacks")
    columns = (column.to_numpy() for column in (words, cells["topic"], cells["count"]))
    word_topic = Counts.of_cells(*columns, len(vocabulary))  # type: ignore[call-arg]
    model = Model(
        Topics(word_topic, np.array(manifest["alpha"], np.float64), manifest["beta"]),
        vocabulary,
        {name: folder.table(name) for name in folder.table_names() if name not in _OWN_TABLES},
        Manifest.from_json(manifest),
        read_names(folder),
    )
    if model.model_id != manifest["model_id"]:
        raise folder.damaged("its tables and priors don't match its model_id")
    return model
