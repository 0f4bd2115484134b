"""Running the Python examples of a page of the manual."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tests.themes import THEMES, texts

DOCS = Path(__file__).parents[1] / "docs"


def examples_of(page):
    return re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE)


def run_examples(examples, spark, folder):
    """Their variables. The JVM's working folder can't be changed, so paths move into `folder`."""
    bodies = texts(THEMES, 30, seed=0)
    pq.write_table(
        pa.table({"id": range(len(bodies)), "body": bodies}), folder / "articles.parquet"
    )
    variables = {"spark": spark}
    for code in examples:
        code = re.sub(r'"(articles\.parquet|model|pipeline)"', rf'"{folder}/\1"', code)
        exec(code, variables)
    return variables
