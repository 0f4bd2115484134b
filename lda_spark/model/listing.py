"""A run's summary and its topics, as lines for a terminal. Importing this is quick."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from lda_spark.model.manifest import Manifest
from lda_spark.text.forms import first_forms

_SCORES = (
    ("coherence", "coherence (NPMI) {:.3f}"),
    ("training_perplexity", "training perplexity {:,.1f}"),
    ("perplexity", "held-out perplexity {:,.1f}"),
    ("unknown_token_share", "unknown held-out tokens {:.1%}"),
)


def summarise(manifest: Manifest) -> str:
    counts = (f"{n:,} {kind.replace('_', ' ')}" for kind, n in manifest.documents.items() if n)
    lines = [f"Documents: {', '.join(counts) or 'none'}.", *manifest.notes]
    scores = manifest.scores
    shown = [form.format(scores[name]) for name, form in _SCORES if scores.get(name) is not None]
    lines += [f"Scores: {', '.join(shown)}."] if shown else []
    if "perplexity" in scores and scores["perplexity"] is None:
        lines.append("No held-out document has two known words to score. Raise --holdout.")
    return "\n".join(map(printable, lines + [f"Warning: {text}" for text in manifest.warnings]))


def list_topics(
    topics: pa.Table, names: Mapping[int, str], words: int = 10, languages: Sequence[str] = ()
) -> str:
    """In the `languages`, the forms of one word take one place."""
    lines = ["topic  share  top words"]
    has_intervals = "top_word_lower" in topics.column_names
    for row in topics.to_pylist():
        name = f"[{names[row['topic']]}] " if row["topic"] in names else ""
        flags = f"  ({', '.join(row['flags'])})" if row.get("flags") else ""
        places = first_forms(row["top_words"], languages, words)
        text = printable(f"{name}{' '.join(row['top_words'][place] for place in places)}{flags}")
        lines.append(f"{row['topic']:>5} {row['share']:>6.1%}  {text}")
        lines += map(_list_intervals(row).__getitem__, places) if has_intervals else []
    return "\n".join(lines)


def _list_intervals(row: Mapping[str, Any]) -> list[str]:
    columns = ("top_words", "top_word_probabilities", "top_word_lower", "top_word_upper")
    return [
        f"{mean:>21.3%}  {lower:>7.3%} to {upper:>7.3%}  {printable(word)}"
        for word, mean, lower, upper in zip(*(row[name] for name in columns), strict=True)
    ]


def printable(text: str) -> str:
    """Users' words can't break the line or steer the terminal."""
    return "".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else repr(c)[1:-1] for c in text)
