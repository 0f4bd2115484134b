import re

from tests.manual import DOCS, examples_of


def test_the_example_prints_what_the_page_shows(capsys):
    [code] = examples_of("words.md")
    exec(code, {})
    [shown] = re.findall(r"^```text\n(.*?)^```", (DOCS / "words.md").read_text(), re.S | re.M)
    assert capsys.readouterr().out == shown
