"""The curves of cross-validation, as one page that needs no network."""

import textwrap
from collections import defaultdict
from typing import Any

import pyarrow as pa

_PANELS = {
    "perplexity": "Held-out perplexity (lower is better)",
    "coherence": "Coherence, NPMI (higher is better)",
}


def curve_page(scores: pa.Table, reason: str) -> bytes:
    """A line for each pair of priors, with bars of one standard error."""
    from plotly.colors import qualitative
    from plotly.subplots import make_subplots

    rows = scores.to_pylist()
    lines: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in rows:
        lines[f"α = {row['alpha']}, β = {row['beta']}"].append(row)
    [best] = (row for row in rows if row["recommended"])

    figure = make_subplots(cols=2, subplot_titles=list(_PANELS.values()))
    for column, measure in enumerate(_PANELS, 1):
        panel = {"row": 1, "col": column}
        for number, (name, points) in enumerate(lines.items()):
            figure.add_scatter(
                x=[point["topics"] for point in points],
                y=[point[measure] for point in points],
                error_y={"array": [point[f"{measure}_se"] for point in points]},
                mode="lines+markers",
                line_color=qualitative.D3[number % len(qualitative.D3)],
                name=name,
                legendgroup=name,
                showlegend=column == 1,
                **panel,
            )
        figure.add_scatter(
            x=[best["topics"]],
            y=[best[measure]],
            mode="markers",
            marker={"symbol": "circle-open", "size": 18, "color": "black"},
            name="Recommended",
            showlegend=column == 1,
            **panel,
        )
    tried = sorted({row["topics"] for row in rows})
    figure.update_xaxes(title="Topics", type="log", tickvals=tried)
    title = textwrap.wrap(reason, 110)
    figure.update_layout(
        template="plotly_white",
        title={"text": "<br>".join(title), "font_size": 15, "y": 0.96, "yanchor": "top"},
        margin_t=90 + 22 * len(title),
    )
    page: str = figure.to_html(div_id="curve", config={"displaylogo": False})
    return page.encode()
