import base64
import random
import subprocess
import sys
import unicodedata
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.errors import TaskError
from lda_spark.text import tokenizer
from lda_spark.text.cleaning import strip_markup, unwrap
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize
from lda_spark.text.words import MAX_WORD_LENGTH, find_words

PLAIN = TextRecipe()
ENGLISH = PLAIN.with_languages(["en"])
FIRST = TextRecipe(rules_version=1).with_languages(["en"])
BLOB = base64.b64encode(random.Random(0).randbytes(3000)).decode()
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def batch_of(texts, recipe=PLAIN):
    return tokenize(pa.array(texts, pa.string()), recipe)


def words(text, recipe=PLAIN):
    return batch_of([text], recipe).to_lists()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("COVID-19, mp3 and AI.", "covid-19 mp3 ai"),
        ("C++ or C# in the U.S.", "c++ c# u.s"),
        ("The dog's bone isn't John’s", "dog bone john"),
        ("good--bad/ugly...end.Start", "good bad ugly end start"),
        ("(1,000.50 euros) in 1999", "euros"),
        ("see https://example.org/a-b?c=d, www.example.org or example.com/page", "see"),
        ("write to <first.last+tag@mail.example.org> today", "write today"),
        (
            '<p class="big">fish<br />chips</p><!-- hidden --><style>b {top: 0}</style>',
            "fish chips",
        ),
        ("fish&nbsp;&amp; caf&eacute; &lt;b&gt;chips", "fish café chips"),
        ("when price<limit and cost>budget", "price limit cost budget"),
        (f"photo data:image/png;base64,{BLOB} caption", "photo data image png base64 caption"),
        ("ＦＵＬＬ　ｗｉｄｔｈ ﬁsh", "full width fish"),
        ("soft\u00adhyphen zero\u200bwidth \ufeffmark", "softhyphen zero width mark"),
        ("l'école d’été", "école été"),
        ("Straße STRASSE İstanbul", "strasse strasse istanbul"),
        ("ΛΌΓΟΣ λόγος", "λογος λογος"),
        ("हिन्दी किताबें, भाषा।", "हिन्दी किताबें भाषा"),
        ("\x1b[1;31mError\x1b[0m found", "error found"),
        ("love🙂peace", "love peace"),
    ],
)
def test_words_of_a_text(text, expected):
    assert words(text, ENGLISH) == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "我们的经济和教育在发展。", "经济 教育 发展"),
        ("zh", "我們的經濟和教育在發展。", "經濟 教育 發展"),
        ("zh", "我们用Python和the GPU训练模型", "python gpu 训练 模型"),
        ("ja", "東京の大学で猫を研究しています。", "東京 大学 猫 研究"),
        ("ja", "ｺﾝﾋﾟｭｰﾀｰとコンピューター", "コンピューター コンピューター"),
        ("th", "นักเรียนและครูดื่มน้ำที่โรงเรียน", "นักเรียน ครู ดื่ม น้ำ โรงเรียน"),
    ],
)
def test_unspaced_scripts_are_cut_into_words(language, text, expected):
    assert words(text, ENGLISH.with_languages([language])) == expected.split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
def test_chinese_wrapped_in_the_middle_of_a_word(line_end):
    assert words(f"中国经{line_end}济发{line_end}展") == ["中国", "经济", "发展"]


def test_composed_and_decomposed_accents_are_one_spelling():
    text = "Café naïve Việt 한국어"
    batch = batch_of([text, unicodedata.normalize("NFD", text)])
    assert batch.to_lists() == [["café", "naïve", "việt", "한국어"]] * 2
    assert len(batch.words) == 4


def test_null_empty_and_stop_word_only_texts_keep_their_rows():
    texts = [None, "", " \n", "the of and", "fish"]
    assert batch_of(texts, ENGLISH).to_lists() == [[], [], [], [], ["fish"]]
    assert batch_of([]).to_lists() == []


def test_whatever_is_dropped_is_counted_with_its_reason():
    text = f"The the <b>x</b> 42 me@example.org http://example.org {'ab' * 51} {BLOB} fish"
    assert sorted(map(tuple, map(dict.values, batch_of([text], ENGLISH).dropped.to_pylist()))) == [
        ("<e-mail>", "e-mail address", 1),
        ("<html>", "HTML tag", 2),
        ("<number>", "number", 1),
        ("<too long>", "too long", 2),
        ("<url>", "URL", 1),
        ("the", "stop word", 2),
        ("x", "single character", 1),
    ]


def test_a_million_tokens_among_short_documents_are_used_whole():
    batch = batch_of(["fish", "red green " * 500_000, "chips"])
    assert batch.offsets.tolist() == [0, 1, 1_000_001, 1_000_002]


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a-",
        "a.",
        "<",
        "<a ",
        "<!--",
        "<script>",
        "&a",
        "a@",
        "国",
        "\\n",
        "© A",
        "a.Bc",
        "<a b=c ",
    ],
)
def test_a_long_run_without_spaces_ends(unit):
    """A pattern that backtracked would run into the time limit."""
    assert all(len(word) <= MAX_WORD_LENGTH for word in words(unit * 30_000))


def test_a_document_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tokenizer, "MAX_DOCUMENT_LENGTH", 10)
    with pytest.raises(TaskError, match="11 characters, and the limit is 10"):
        words("a" * 11)
    with pytest.raises(TaskError, match="11 tokens, and the limit is 10"):
        tokenize(pa.array([["a"] * 11]), PLAIN)


def test_strings_that_are_not_utf8_are_refused():
    with pytest.raises(TaskError, match="aren't UTF-8"):
        tokenize(pa.array([b"caf\xe9"]).view(pa.string()), PLAIN)


def test_ready_made_tokens_are_taken_as_they_are():
    lists = pa.array([["skipped"], ["The", "New York", "7", None, ""], None, ["x" * 1001, "The"]])
    batch = tokenize(lists[1:], ENGLISH)
    assert batch.to_lists() == [["The", "New York", "7"], [], ["The"]]
    assert {drop.reason: n for drop, n in batch.drops.items()} == {"empty token": 2, "too long": 1}


def test_a_model_of_ready_made_tokens_refuses_text():
    with pytest.raises(TaskError, match="--tokens-column"):
        words("fish", TextRecipe.for_tokens())


def test_importing_the_tokeniser_stays_lean():
    heavy = {"pandas", "pydantic", "pyspark", "numba", "rjieba", "icu4py", "stopwordsiso"}
    code = f"import sys, lda_spark.text.tokenizer; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


FRAGMENTS = [
    *" \n\t.,-'’_/@<>&;:()#+\u0301\u200b\u00a0",
    *["Fish", "the", "é", "İ", "ß", "Σ", "19", "经济", "发展", "大学で", "น้ำ", "कि", "Ａ", "<b>"],
    *["http://", "www.", ".com", "&amp;", "'s", "l'"],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=25).map("".join)


@seeded
@given(st.lists(texts | st.none(), max_size=6))
def test_a_text_has_the_same_tokens_alone_and_in_any_batch(documents):
    batch = batch_of(["before", *documents], ENGLISH)
    alone = [batch_of([text], ENGLISH) for text in ["before", *documents]]
    assert batch.to_lists() == [single.to_lists()[0] for single in alone]
    assert batch.drops == sum((Counter(single.drops) for single in alone), Counter())
    assert sorted(batch.words.to_pylist()) == sorted(set().union(*batch.to_lists()))


@seeded
@given(texts)
def test_the_shortcuts_agree_with_reading_each_piece_in_turn(text):
    pieces = unwrap(strip_markup(text, 1)[0]).encode().split()
    trimmed = (piece.decode().strip("!\"'(),.:;?[]{}*<>-") for piece in pieces)
    expected = [
        word
        for piece in trimmed
        for word in find_words(piece, FIRST.rules)
        if not FIRST.judge(word)
    ]
    assert words(text, FIRST) == expected


@seeded
@given(texts)
def test_resaving_a_text_leaves_its_tokens(text):
    text = text.replace("\r", "")
    assert words(text.replace("\n", "\r\n")) == words(text)
    assert words(f"\ufeff{text}\n") == words(text)


@seeded
@given(st.text(st.characters(max_codepoint=0x52F, categories=["L", "Zs"]), max_size=30))
def test_composition_never_matters(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)
