import pytest

from tests.corpus.prepared import counts_of, filler, prepare

CLEAN = [f"{text} New York" if n % 3 else text for n, text in enumerate(filler(120, words=40))]
CLEAN = [f"{text} {end}" for text, end in zip(CLEAN, filler(120, 4, seed=1), strict=True)]
LETTER = "Okonkwo overdrew account number {}"
FOOTER = "This message is confidential: notify the sender, delete every attachment and call Acme."


def phrases_of(texts, **flags):
    return prepare(texts, phrases=True, **flags)[1].vocabulary.recipe.phrases


@pytest.mark.parametrize("rows_per_batch", [7, 500])
def test_copies_of_one_text_are_never_spelled_out_as_phrases(rows_per_batch):
    rows = CLEAN + [LETTER.format(n) for n in range(30)]
    assert phrases_of(rows, rows_per_batch=rows_per_batch) == {("new", "york")}


def test_a_short_footer_still_goes():
    rows = [f"{FOOTER} {text}" if n % 4 else text for n, text in enumerate(CLEAN)]
    dirty, clean = (prepare(texts, phrases=True, max_df=1)[1] for texts in (rows, CLEAN))
    assert dirty.vocabulary.recipe.phrases == {("new", "york")}
    assert counts_of(dirty) == counts_of(clean)


def test_what_is_kept_is_counted():
    assert ("okonkwo", "overdrew") in phrases_of(CLEAN + [LETTER] * 30, keep_copies=True)
    rows = [f"{FOOTER} {text}" for text in CLEAN]
    assert ("call", "acme") in phrases_of(rows, keep_boilerplate=True)


def test_the_same_words_in_another_order_have_pairs_of_their_own():
    found = phrases_of([*filler(30), "cod fish", "fish cod"], phrase_min_count=1)
    assert {("cod", "fish"), ("fish", "cod")} <= found
