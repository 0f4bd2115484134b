"""A trained model, in memory. Nothing here needs Spark."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lda_spark.arrays.layout import owners_of
from lda_spark.errors import UserError, user_errors
from lda_spark.model.explanation import ExplainedWord, explain
from lda_spark.model.listing import list_topics, summarise
from lda_spark.model.manifest import Manifest
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import Weigher

Document = str | Sequence[str] | None

_TOPICS_SHOWN = 100
_DOCUMENTS_PER_BATCH = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `train` and `load_model` return. It never changes, so threads can share it."""

    topics: Topics
    vocabulary: Vocabulary

    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    """The small tables of its folder, such as `topics` and `history`."""

    manifest: Manifest = field(default_factory=Manifest)
    names: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def model_id(self) -> str:
        """A hash of `topic_words` and the priors."""
        digest = hashlib.sha256(json.dumps(self.vocabulary.words).encode())
        for array in (*self.topics.word_topic, self.topics.alpha, np.array([self.topics.beta])):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    @cached_property
    def weigher(self) -> Weigher:
        return Weigher.of(self.topics, self.vocabulary, self.tables)

    @property
    def facts(self) -> dict[str, Any]:
        """The manifest's entries as JSON holds them: settings, documents, scores, warnings."""
        priors = {"alpha": self.topics.alpha.tolist(), "beta": self.topics.beta}
        return self.manifest.to_json() | {"model_id": self.model_id} | priors

    def score(self, documents: Iterable[Document]) -> NDArray[np.float32]:
        """The weights that `infer` gives these texts or token lists: documents x topics.

        Where `infer` gives null, for a document without a known word, the row is NaN.
        """
        if isinstance(documents, str | bytes | Mapping) or hasattr(documents, "columns"):
            raise UserError(
                f"score takes a list of texts, not a {type(documents).__name__}. "
                "For one text write score([text]), and for a Spark DataFrame use infer."
            )
        listed = documents.to_pylist() if hasattr(documents, "to_pylist") else list(documents)
        weights = np.empty((len(listed), len(self.topics)), np.float32)
        with user_errors():
            for first in range(0, len(listed), _DOCUMENTS_PER_BATCH):
                rows = slice(first, first + _DOCUMENTS_PER_BATCH)
                bags = self.vocabulary.bags(self._content(listed[rows]))
                weights[rows] = self.weigher.weights(bags)
                weights[rows][bags.lengths == 0] = np.nan
        return weights

    def explain(self, text: str | Sequence[str]) -> list[ExplainedWord]:
        """Each `word` of a text or token list, in order, with its `topics`.

        Those are the topics that it has a `probability` of 1% or more to come from, in this text.
        A word that doesn't count has none, and a `reason`.
        """
        if not isinstance(text, str | list | tuple | np.ndarray):
            raise UserError(f"explain takes a text or a list of tokens, not {type(text).__name__}.")
        with user_errors():
            return explain(self._content([text]), self.weigher, self.vocabulary)

    def top_words(self, topic: int, count: int = 10) -> list[tuple[str, float]]:
        """The topic's most probable words, with their probabilities."""
        if not 0 <= topic < len(self.topics) or count < 0:
            raise UserError(
                f"top_words needs a topic from 0 to {len(self.topics) - 1} and a count from 0 up."
            )
        words, counts = self.topics.top(topic, count)
        probabilities = self.topics.probabilities(counts, np.array(topic)).tolist()
        spellings = (self.vocabulary.words[word] for word in words)
        return list(zip(spellings, probabilities, strict=True))

    @property
    def table_names(self) -> list[str]:
        return [*self.tables, "topic_words", "vocabulary", "filtered_words", "waiting_words"]

    def table(self, name: str) -> pa.Table:
        """One of `table_names`, as in the model's folder. `.to_pandas()` makes it a DataFrame."""
        if name not in self.table_names:
            raise UserError(
                f"There is no table {name!r} among {', '.join(self.table_names)}. "
                "For doc_topics use infer, or model_table with the model's folder."
            )
        if name == "topic_words":
            return self._topic_words()
        words = self.vocabulary
        own = {
            "vocabulary": words.table,
            "filtered_words": words.filtered,
            "waiting_words": words.waiting,
        }
        return {**self.tables, **own}[name]

    def __repr__(self) -> str:
        count, alpha = len(self.topics), self.topics.alpha
        lowest, highest = f"{alpha.min():.3g}", f"{alpha.max():.3g}"
        lines = [
            f"LDA model {self.model_id}: {count:,} topics, {len(self.vocabulary):,} words, "
            f"alpha {lowest if lowest == highest else f'{lowest} to {highest}'}, "
            f"beta {self.topics.beta:.3g}."
        ]
        if self.manifest.documents:
            lines.append(summarise(self.manifest))
        if "topics" in self.tables:
            shown, recipe = self.tables["topics"].slice(0, _TOPICS_SHOWN), self.vocabulary.recipe
            lines.append(list_topics(shown, self.names, languages=recipe.languages))
        if count > _TOPICS_SHOWN:
            lines.append(f"{count - _TOPICS_SHOWN:,} more are in table('topics').")
        return "\n".join(lines)

    def _topic_words(self) -> pa.Table:
        starts, words, counts = self.topics.ranked
        topics = owners_of(starts, np.int32)
        spellings = self.vocabulary.table["word"].combine_chunks()
        return pa.table(
            {
                "topic": topics,
                "word": pa.DictionaryArray.from_arrays(words, spellings),
                "count": counts,
                "probability": self.topics.probabilities(counts, topics),
            }
        )

    def _content(self, documents: list[Document]) -> pa.Array:
        is_text = not self.vocabulary.recipe.ready_made_tokens
        for document in documents:
            if isinstance(document, str | list | tuple | np.ndarray):
                is_text = isinstance(document, str)
                break
        # Asked for a list, Arrow would take a string for its letters.
        if not is_text and any(isinstance(document, str) for document in documents):
            raise UserError("score takes either texts or lists of tokens, not a mix of them.")
        kind = pa.large_string() if is_text else pa.large_list(pa.large_string())
        try:
            return pa.array(documents, kind, from_pandas=True)
        except (pa.ArrowException, UnicodeError) as error:
            raise UserError(f"score takes texts, or lists of tokens ({error}).") from None
