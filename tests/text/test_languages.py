from collections import Counter

import pytest

from lda_spark.errors import UserError
from lda_spark.text.languages import detect_languages, language_codes, stop_words_of
from lda_spark.text.rules import Rules
from lda_spark.text.stop_lists import COMMONEST
from lda_spark.text.words import find_words

SAMPLES = {
    "de": "Der Zug ist nicht pünktlich, und die Leute warten mit dem Gepäck auf das Signal.",
    "es": "El tren de la mañana llega con retraso y los viajeros esperan en el andén por una hora.",
    "fr": "Le train du matin est en retard et les voyageurs ne sont pas sur le quai pour une fois.",
    "it": "Il treno della sera non è in orario e gli ospiti che sono con noi aspettano per un'ora.",
    "nl": "De trein is niet op tijd en het perron staat vol met mensen die voor een uur wachten.",
    "pt": "O comboio da manhã não chegou e os passageiros esperam com uma mala na estação.",
    "ru": "Поезд не пришёл, и это значит, что люди из города ждут его на вокзале.",
    "zh": "我们在车站等了一个小时，早上的火车和汽车也没有来。",
    "ja": "朝の電車が遅れて、私は駅で友達と本を読んでいます。",
    "th": "รถไฟไม่มาและคนที่อยู่ในสถานีจะรอกับเพื่อนของเขา",
}


def detected(text):
    words = find_words(text, Rules())
    return detect_languages(Counter(words), len(words))


@pytest.mark.parametrize("code", SAMPLES)
def test_one_sentence_tells_its_language_and_no_other(code):
    assert detected(SAMPLES[code]) == [code]


def test_a_mixed_corpus_gets_each_of_its_languages():
    assert sorted(detected(" ".join(SAMPLES[code] for code in ("de", "zh", "fr")))) == [
        "de", "fr", "zh",
    ]  # fmt: skip


def test_english_that_looks_like_other_lists_stays_english():
    assert detected("Bad men die in the war: a man, his dog and a van fall far from the fire") == []
    assert detected("") == []


def test_a_minority_counts_and_a_stray_quotation_does_not():
    english = "The morning train is late and people wait on the platform. "
    assert detected(english * 200 + f"{SAMPLES['de']} " * 10) == ["de"]
    assert detected(english * 200 + SAMPLES["de"]) == []


def test_every_language_that_is_detected_has_a_list():
    assert language_codes(COMMONEST) == sorted(COMMONEST)


def test_lists_leave_content_words_alone():
    assert not {"computer", "research", "system", "ai"} & stop_words_of("en")
    assert not {"mensch", "zeit"} & stop_words_of("de")
    assert {"dass", "über", "ausserdem"} <= stop_words_of("de")


def test_languages_go_by_code_name_or_locale():
    assert language_codes(["German", "pt-BR", "zh_CN", "auto"]) == ["de", "en", "pt", "zh"]
    assert language_codes(["none"]) == []
    with pytest.raises(UserError, match=r"--language.*'klingon'.* de, "):
        language_codes(["klingon"])
