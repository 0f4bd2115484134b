"""What the `topics` table says of a topic that shouldn't be read as a subject."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array

EMPTY, NEAR_DUPLICATE, BACKGROUND, NARROW = "empty", "near-duplicate", "background", "narrow"


def flagged(tables: Mapping[str, pa.Table], *flags: str) -> Array:
    """The topics that have any of these flags in a model's tables."""
    is_flagged = "topics" in tables and "flags" in tables["topics"].column_names
    own = tables["topics"]["flags"].to_pylist() if is_flagged else []
    return np.flatnonzero([not set(flags).isdisjoint(each) for each in own])
