"""Short hashes that tell whether two runs are of the same thing."""

import hashlib
import json

import numpy as np

from lda_spark.arrays.layout import Array


def digest(*values: object) -> str:
    """Of anything that JSON holds, and of numpy arrays."""
    return hashlib.sha256(json.dumps(values, default=_of_array).encode()).hexdigest()[:32]


def _of_array(array: Array) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()
