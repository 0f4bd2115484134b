"""Naming a saved model's topics."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from lda_spark.errors import UserError
from lda_spark.runs.loading import located, model_folder
from lda_spark.store.names import read_names, write_names
from lda_spark.store.topic_files import read_names_file, tidy_name

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def name_topics(
    model: str | os.PathLike[str],
    names: Mapping[int, str] | str | os.PathLike[str],
    spark: SparkSession | None = None,
) -> dict[int, str]:
    """Name topics by id, from a mapping or a file, and return all the model's names.

    An empty name removes one, and the other topics keep theirs. Local paths need no Spark.
    """
    with model_folder(os.fspath(model), spark) as folder:
        if not isinstance(names, Mapping):
            with located(os.fspath(names), spark) as file:
                names = read_names_file(file)
        topics = range(len(folder.manifest["alpha"]))
        for topic in names:
            if topic not in topics:
                raise UserError(
                    f"--names: the model has no topic {topic!r}. Its ids are 0 to {topics[-1]}."
                )
        given = {int(topic): tidy_name(name, "--names") for topic, name in names.items()}
        merged = {topic: name for topic, name in (read_names(folder) | given).items() if name}
        write_names(folder, merged)
    return merged
