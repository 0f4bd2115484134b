import re
import shlex

from lda_spark.cli.main import main
from tests.manual import DOCS


def test_the_example_prints_what_the_page_shows(save, capsys):
    page = (DOCS / "input.md").read_text()
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    command = blocks["bash"].replace("reviews.csv", str(save("reviews.csv", blocks["csv"])))
    assert main(shlex.split(command)[1:]) == 0
    assert capsys.readouterr().out.startswith(blocks["text"])
