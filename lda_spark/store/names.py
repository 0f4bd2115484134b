"""Topic names: the one part of a finished model that may change."""

from lda_spark.store.finished import Finished


def read_names(model: Finished) -> dict[int, str]:
    return {int(topic): name for topic, name in model.manifest.get("names", {}).items()}
