"""Naming a saved model's topics."""

import os
from collections.abc import Mapping
from typing import Any

from lda_spark.errors import UserError
from lda_spark.runs.job import Job, PathLike
from lda_spark.store.names import read_names, write_names
from lda_spark.store.topic_files import read_names_file, tidy_name


def name_topics(
    model: PathLike,
    names: Mapping[int, str] | list[str] | PathLike,
    spark: Any = None,
) -> dict[int, str]:
    """Name topics by id, from a dict, a list or a file, and return all the model's names.

    An empty name removes one, and the other topics keep theirs.
    """
    with Job({}, spark=spark) as job:
        folder = job.model_folder(model)
        if isinstance(names, str | os.PathLike):
            names = read_names_file(job.input_file(names))
        elif not isinstance(names, Mapping):
            names = dict(enumerate(names))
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
