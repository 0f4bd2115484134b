"""The tree of topics, as lines for a terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from lda_spark.model.listing import printable
from lda_spark.text.forms import first_forms


def list_tree(
    tree: pa.Table, names: Mapping[int, str], words: int = 10, languages: Sequence[str] = ()
) -> str:
    """The larger branch comes first. A branch shows the least `--cut` that opens it."""
    children: dict[int | None, list[dict[str, Any]]] = defaultdict(list)
    for row in tree.drop_columns("topics").to_pylist():
        children[row["parent"]].append(row)
    lines, pending = ["topic  share  top words"], [(children[None][0], "", "")]
    while pending:
        row, lead, below = pending.pop()
        node, top = row["node"], row["top_words"]
        text = " ".join(top[place] for place in first_forms(top, languages, words))
        if node in children:
            larger, smaller = sorted(children[node], key=lambda child: -child["share"])
            pending += [(smaller, f"{below}└ ", f"{below}  "), (larger, f"{below}├ ", f"{below}│ ")]
            topic, text = "", f"({len(tree) - node + 1}) {text}"
        else:
            topic, text = str(node), f"[{names[node]}] {text}" if node in names else text
        lines.append(f"{topic:>5} {row['share']:>6.1%}  {lead}{printable(text)}")
    return "\n".join(lines)
