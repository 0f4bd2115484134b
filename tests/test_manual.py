"""The README and the manual, held against the product."""

import re
import shlex
from importlib import import_module

import pyarrow as pa
import pyarrow.parquet as pq

from jobs import demo_corpus
from lda_spark import load_model
from lda_spark.cli.arguments import fields_of
from lda_spark.cli.main import COMMANDS, main
from lda_spark.settings.base import flag
from tests.manual import DOCS
from tests.themes import THEMES, texts

README = DOCS.parent / "README.md"
PAGES = [README, DOCS.parent / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def test_the_readme_the_tutorial_and_the_page_on_scores_run(tmp_path, capsys):
    passages = tmp_path / "passages.parquet"
    demo_corpus.main(passages)
    every = pq.read_table(passages)
    pq.write_table(every.take(list(range(0, len(every), 8))), passages)
    for page in (README, DOCS / "tutorial.md", DOCS / "scores.md"):
        text = page.read_text().replace("demo/", f"{tmp_path}/").replace("\\\n", "")
        for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            if language == "python":
                capsys.readouterr()
                exec(code, {})
                assert re.search("treasury|gold|silver|currency|bank", capsys.readouterr().out)
            elif language == "sh":
                for line in code.splitlines():
                    assert main(shlex.split(line)[1:]) == 0, line
    assert len(pq.read_table(tmp_path / "scores")) == len(pq.read_table(passages))
    assert (tmp_path / "speeches.html").exists()


def test_the_nightly_commands_run(tmp_path):
    for day in (1, 2):
        folder = tmp_path / f"docs/day=2026-03-0{day}"
        folder.mkdir(parents=True)
        pq.write_table(pa.table({"text": texts(THEMES, 60, seed=day)}), folder / "a.parquet")
    text = (DOCS / "scheduling.md").read_text().replace("\\\n", "").replace("&&", "")
    for code in re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        for line in re.sub(r" (docs|models|scores)/", rf" {tmp_path}/\1/", code).splitlines():
            assert main(shlex.split(line)[1:]) == 0, line
    published = load_model(tmp_path / "models/current.json")
    assert published.facts["last_batch_id"] == "2026-03-02"
    assert set(pq.read_table(tmp_path / "scores")["model_id"].to_pylist()) == {published.model_id}


def test_every_flag_is_in_the_manual():
    manual = "".join(page.read_text() for page in DOCS.glob("*.md")).replace("--no-", "--")
    commands = (import_module(f"lda_spark.cli.{name}") for name in COMMANDS)
    flags = {flag(name) for command in commands for name in fields_of(command)}
    assert flags - set(re.findall(r"--[a-z-]+", manual)) == set()


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
