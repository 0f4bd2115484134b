"""Topics as lines for a terminal. Importing this is quick."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa


def summarise(facts: Mapping[str, Any]) -> str:
    counts = (
        f"{count:,} {kind.replace('_', ' ')}" for kind, count in facts["documents"].items() if count
    )
    lines = [f"Documents: {', '.join(counts) or 'none'}.", *facts["notes"]]
    return "\n".join(map(printable, lines + [f"Warning: {text}" for text in facts["warnings"]]))


def list_topics(topics: pa.Table, names: Mapping[int, str], words: int = 10) -> str:
    lines = ["topic  share  top words"]
    for row in topics.to_pylist():
        name = f"[{names[row['topic']]}] " if row["topic"] in names else ""
        flags = f"  ({', '.join(row['flags'])})" if row.get("flags") else ""
        text = printable(f"{name}{' '.join(row['top_words'][:words])}{flags}")
        lines.append(f"{row['topic']:>5} {row['share']:>6.1%}  {text}")
    return "\n".join(lines)


def printable(text: str) -> str:
    """Users' words can't break the line or steer the terminal."""
    return "".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else repr(c)[1:-1] for c in text)
