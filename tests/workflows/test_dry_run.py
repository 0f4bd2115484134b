import pytest

from lda_spark import UserError, dry_run
from tests.themes import THEMES, texts

TEXTS = texts(THEMES, 10, seed=0)
SEEDS = {"Space": ["orbit", "nasa"], "Food": ["bread"]}


def test_unknown_seed_words_are_named():
    assert "'Space' that aren't in the vocabulary: nasa." in dry_run(TEXTS, seed_words=SEEDS)


def test_it_refuses_what_training_would(tmp_path):
    with pytest.raises(UserError, match="names 2 topics, and --topics is 1"):
        dry_run(TEXTS, topics=1, seed_words=SEEDS)
    for setting in ("seed_words", "align_to"):
        with pytest.raises(UserError, match=setting.replace("_", "-")):
            dry_run(TEXTS, **{setting: tmp_path / "missing"})
