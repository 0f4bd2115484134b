import io
import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.formats import json_records
from lda_spark.formats.json_records import parse_json, parse_json_lines
from lda_spark.formats.text_files import BadFile

records = st.lists(st.fixed_dictionaries({"text": st.text('a[]{},"\\\né'), "id": st.integers()}))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(records, st.sampled_from([None, 2]), st.integers(1, 50))
def test_an_array_comes_back_wherever_the_chunks_end(records, indent, chunk):
    with patch.object(json_records, "_CHUNK", chunk):
        rows = list(parse_json(io.StringIO(json.dumps(records, indent=indent))))
    assert [record for _, record in rows] == records


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"text": "a"},\n{"text": "b"}', "may be cut off"),
        ('[{"text": "a"},\n{"text": "b', "line 2 isn't valid JSON"),
    ],
)
def test_a_cut_off_array_is_refused(text, message):
    with pytest.raises(BadFile, match=message):
        list(parse_json(io.StringIO(text)))


def test_a_bad_line_spoils_only_itself():
    broken, number, good = parse_json_lines(io.StringIO('{"text": \n\n7\n{"text": "a"}'))
    assert (broken.line, number.line, good) == (1, 3, (3, {"text": "a"}))
