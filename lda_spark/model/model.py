"""A trained model, in memory."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.model.listing import list_topics
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    topics: Topics
    vocabulary: Vocabulary

    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    """The small tables of its folder, such as `topics` and `history`."""

    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the manifest says of the run: settings, counts of documents, seconds, warnings."""

    names: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def model_id(self) -> str:
        """A hash of `topic_words` and the priors."""
        digest = hashlib.sha256(json.dumps(self.vocabulary.words).encode())
        for array in (*self.topics.word_topic, self.topics.alpha, np.array([self.topics.beta])):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    def __repr__(self) -> str:
        return list_topics(self.tables["topics"], self.names)
