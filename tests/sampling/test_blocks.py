import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.arrays.layout import owners_of
from lda_spark.sampling.blocks import make_block, ordered_parts
from lda_spark.store.assignments import joined_by_key
from tests.corpora import bags_of

WORDS = 6
corpora = st.lists(st.lists(st.integers(0, WORDS - 1), max_size=8), min_size=1, max_size=12)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def blocks_of(documents, parts, most=100):
    return [make_block(part, WORDS) for part in ordered_parts(bags_of(documents), parts, most)]


def words_by_key(blocks):
    return {
        key: owners_of(block.offsets)[block.documents == number].tolist()
        for block in blocks
        for number, key in enumerate(block.keys.tolist())
    }


@quick
@given(corpora, st.integers(1, 5), st.integers(1, 5))
def test_any_order_and_cut_gives_each_document_the_same_key(documents, parts, most):
    whole = words_by_key(blocks_of(documents, 1))
    assert sorted(whole.values()) == sorted(map(sorted, documents))
    assert words_by_key(blocks_of(documents[::-1], parts, most)) == whole


@quick
@given(corpora, st.integers(1, 4), st.integers(1, 4))
def test_saved_assignments_fit_other_blocks(documents, before, after):
    def drawn(block):
        return block.first_assignments(300, seed=1)

    saved = joined_by_key(block.by_document(drawn(block)) for block in blocks_of(documents, before))
    for block in blocks_of(documents, after):
        assert np.array_equal(block.from_documents(saved), drawn(block))


def test_assignments_of_other_documents_are_refused():
    [block], [other] = blocks_of([[0, 1]], 1), blocks_of([[2, 3]], 1)
    with pytest.raises(LookupError):
        block.from_documents(other.by_document(other.first_assignments(2, 1)))
