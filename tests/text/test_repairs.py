import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.settings.text import TextSettings
from lda_spark.text import mending
from lda_spark.text.recipe import starting_recipe
from lda_spark.text.tokenizer import tokenize

ENGLISH = starting_recipe(TextSettings(language="en"))


def batch_of(*texts):
    return tokenize(pa.array(texts, pa.string()), ENGLISH)


CASES = {
    "markup": [
        ("dose<y and n = 30. Patients aged >65", "dose patients aged"),
        ("rate<b or size=4 among adults >18", "rate size adults"),
        ("<font color=red size=2>fish</font><input checked type=box>", "fish"),
        ('<a href = "a b" class=\'c\'>fish<img src="x" ismap alt=""/>', "fish"),
        ('<a href=\\"page\\">fish<a href=""page"">', "fish"),
    ],
    "escapes": [
        (r"river.\n\nThe basin\nWe saw\tsilt\r\nnearby", "river basin saw silt nearby"),
        (r"river\\nthe basin caf\u00e9\xa0menu", "river basin café menu"),
        ("river_x000D_\nbasin_x000d__x000A_silt", "river basin silt"),
        (r"C:\new\table or logs\new\file", "new table logs new file"),
        (r"$\theta \times \nabla$ A:\nNever mind", "theta times nabla mind"),
    ],
    "hyphens": [
        ("govern-\nment infor- \r\n mation", "government information"),
        ("treat\xad\nment assess- ment Zusammen-\narbeit", "treatment assessment zusammenarbeit"),
        ("long-\nterm high-\ner COVID-\n19", "long-term higher covid-19"),
        ("state-of-the-\nart anti-\nAmerican", "state-of-the-art anti-american"),
        ("pre-\nand post-war, great- king, list -\nitem", "pre post-war great king list item"),
    ],
    "links": [
        ("valve failed.Inlet/outlet pressure", "valve failed inlet outlet pressure"),
        ("pump.Design/methodology stopped.in.Then/now leak.inlet/pipe",
         "pump design methodology stopped leak inlet pipe"),
        ("bit.ly/Ab.Cd Amazon.Com www.Shop.De/x example.info/page", ""),
    ],
    "names": [
        ("ASP.NET, node.js, Vue.js/React and .NET", "asp.net node.js vue.js react .net"),
        ("We use C, R and Python/R, or C/C++, or R.", "use c r python r c c++ r"),
        ("Vitamin D helps, by J. Smith and John F. Kennedy: (B) x",
         "vitamin d helps smith john kennedy"),
        ("US and WHO say IT jobs rose", "us who it jobs rose"),
        ("Tell us who saw it: the WHO's US/EU desk", "tell saw who us eu desk"),
        ("US JOBS ROSE, WHO SAID", "jobs rose"),
        ("Fine film. I LOVED IT, so SEE IT NOW, NOT later", "fine film loved see later"),
    ],
    "posts": [
        ("RT @river_watch: silt https://t.co/Ab… htt… u/some_one", "silt"),
        ("RT-PCR for .@someone and @user@host.social @ noon", "rt-pcr noon"),
    ],
    "placeholders": [
        *((text, "") for text in ("[deleted]", " N/A ", "No abstract available.", "NaN")),
        ("Flood risk\n\n[No abstract available]", "flood risk"),
        ("[Treatment of asthma] null results, deleted genes",
         "treatment asthma null results deleted genes"),
    ],
    "notices": [
        ("Silt rose. © 2021 Acme Ltd. All rights reserved.", "silt rose"),
        ("Silt rose. © 2022 The Author(s), under exclusive licence to Acme Verlag.", "silt rose"),
        ("© 2019 Acme B.V. Silt rose. Copyright (c) 2020 J. Doe. Rain fell", "silt rose rain fell"),
        ("Copyright law and Paint© tools: (c) 2000 cases", "copyright law paint tools cases"),
    ],
}  # fmt: skip
ALL_CASES = [case for cases in CASES.values() for case in cases]


@pytest.mark.parametrize(("text", "expected"), ALL_CASES)
def test_words_of_a_text(text, expected):
    assert batch_of(text).to_lists() == [expected.split()]


def test_what_goes_is_counted_and_never_spelled():
    batch = batch_of("RT @ann: silt<br/> @bob", "[removed]", "silt<p>", "© 2020 Acme.")
    assert {drop.word: count for drop, count in batch.drops.items()} == {
        "<retweet>": 1,
        "<handle>": 2,
        "<html>": 2,
        "<placeholder>": 1,
        "<copyright>": 1,
    }


PARTS = [part for text, _ in ALL_CASES for part in text.split(" ")]
PARTS += ["<br />", "<p>", "\n", "经", "&amp;", "-"]
mixtures = st.lists(st.sampled_from(PARTS) | st.just(" "), max_size=8).map("".join)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(mixtures, max_size=5))
def test_no_text_affects_another(texts):
    assert batch_of(*texts).to_lists() == [batch_of(text).to_lists()[0] for text in texts]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(mixtures)
def test_a_repair_changes_only_the_texts_that_have_its_sign(text):
    for repair in mending._repairs(ENGLISH.rules):
        if repair.apply(text)[0] != text and repair is not mending._WRAPS:
            assert pa.compute.match_substring_regex(text, repair.sign).as_py()
