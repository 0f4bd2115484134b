"""How text becomes a vocabulary."""

from pydantic import Field

from lda_spark.settings.base import CommaList, Settings

MAX_VOCABULARY = 10_000_000


class TextSettings(Settings):
    language: CommaList[str] = Field(default=("auto",), min_length=1)
    """Whose stop words to remove: codes such as de or en,zh, or none. auto takes English and
    every other language found in the corpus."""

    stop_words: str | None = None
    """A UTF-8 file of further words or phrases to remove, one on each line."""

    keep_words: str | None = None
    """A UTF-8 file of words that no filter removes, one on each line."""

    keep_copies: bool = False
    """Train on every copy of a text. By default texts with the same words count once."""

    keep_boilerplate: bool = False
    """Keep the passages that many documents repeat, such as footers and disclaimers."""

    min_df: int | None = Field(default=None, ge=1)
    """Keep words that occur in at least this many documents. The default suits the corpus's
    size."""

    max_df: float | None = Field(default=None, gt=0, le=1)
    """Keep words that occur in at most this fraction of the documents. The default suits the
    corpus's size."""

    max_vocabulary: int = Field(default=100_000, ge=1, le=MAX_VOCABULARY)
    """Keep at most this many words, the most frequent."""

    rare_word_memory: int = Field(default=30, ge=0)
    """Keep a hash of a word that is still under --min-df for this many updates after it was last
    seen, so that its documents add up. 0 keeps none."""

    phrases: bool = False
    """Join pairs of words that belong together, such as new_york."""

    phrase_min_count: int = Field(default=10, ge=1)
    """A phrase occurs at least this often."""

    phrase_threshold: float = Field(default=0.5, gt=0, le=1)
    """A phrase's least score (normalised pointwise mutual information). Higher finds fewer."""
