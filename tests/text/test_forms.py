import pytest

import lda_spark
from lda_spark.cli.main import main
from lda_spark.text.forms import first_forms


@pytest.mark.parametrize(
    ("languages", "words", "shown"),
    [
        (["en"], "laws law men man life lives children child", "laws men life children"),
        (["en"], "armenians armenian human_right human_rights", "armenians human_right"),
        (["en"], "new news dos do bus analysis - _", "new news dos do bus analysis - _"),
        (
            ["en", "de"],
            "haus häusern strassen strasse spiel spieler",
            "haus strassen spiel spieler",
        ),
        (["zh"], "law laws", "law laws"),
        ([], "law laws", "law laws"),
    ],
)
def test_the_first_form_stands_for_the_others(languages, words, shown):
    words = words.split()
    assert [words[place] for place in first_forms(words, languages, 10)] == shown.split()


def test_the_next_word_takes_the_place_and_the_tables_keep_the_forms(tmp_path, capsys):
    text = "law law law law laws laws laws court court judge"
    model = lda_spark.train([text], topics=1, iterations=2, output=tmp_path / "m")
    assert model.table("topics")["top_words"].to_pylist() == [["law", "laws", "court", "judge"]]
    assert repr(model).endswith("  law court judge")
    for flags in ([], ["--tree"]):
        assert main(["topics", "--model", str(tmp_path / "m"), "--words", "2", *flags]) == 0
        assert capsys.readouterr().out.endswith("  law court\n")
