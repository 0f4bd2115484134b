"""One HTML file that holds its scripts, its style and its data."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Any

_SCRIPTS = (
    "state",
    "elements",
    "charts",
    "map",
    "trends",
    "overview",
    "topic",
    "tree",
    "query",
    "search",
    "changes",
    "main",
)


def report_page(contents: Mapping[str, Any]) -> bytes:
    from plotly.offline import get_plotlyjs

    scripts = [get_plotlyjs(), "\n".join(asset(f"{name}.js") for name in _SCRIPTS)]
    data = json.dumps(contents, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return offline_page(asset("body.html"), asset("style.css"), data, scripts)


def offline_page(body: str, style: str, data: str, scripts: Sequence[str]) -> bytes:
    """Users' text goes in `data` alone, which is JSON.

    The page's policy lets the browser run only these scripts, and fetch nothing.
    """
    hashes = (base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts)
    page = Template(asset("frame.html")).substitute(
        allowed=" ".join(f"'sha256-{digest}'" for digest in hashes),
        style=style,
        body=body,
        data=data.replace("<", "\\u003c"),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )
    return page.encode()


def asset(name: str) -> str:
    return (files("lda_spark.report") / "assets" / name).read_text("utf-8")
