import pytest

from lda_spark import UserError
from lda_spark.store.locations import LocalLocation
from lda_spark.store.topic_files import MAX_BYTES, read_names_file, read_seed_words_file


@pytest.fixture
def file(tmp_path):
    def written(suffix, content):
        path = tmp_path / f"topics.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return LocalLocation(path)

    return written


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "\ufeff# Ours\r\n0: Space, deep\r\n\r\nTopic 7 = Café\r\n"),
        ("json", '{"0": "Space, deep", "7": "Café"}'),
        ("json", '{"model_id": "x", "names": {"0": "Space, deep", "7": "Café"}}'),
        ("toml", '0 = "Space, deep"\n7 = "Café"'),
        ("csv", '0,"Space, deep"\n7,Café'),
        ("csv", "\ufeffOur topics\n\nShare;Name;Topic ID\n0,4;Space, deep;0\n;;\n0,6;Café;7\n"),
        ("tsv", "topic\tname\n0\tSpace, deep\n7\tCafé"),
    ],
)
def test_names_in_each_form(file, suffix, text):
    assert read_names_file(file(suffix, text)) == {0: "Space, deep", 7: "Café"}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "city: new york, paris,\nsport: goal\n"),
        ("json", '{"city": ["new york", "paris"], "sport": "goal"}'),
        ("toml", 'city = ["new york", "paris"]\nsport = ["goal"]'),
        ("csv", "city,new york,paris\nsport,goal,\n"),
        ("csv", "name,words\ncity,new york,paris\nsport,goal\n"),
        ("csv", "word,topic\nnew york,city\ngoal,sport\nparis,city\n"),
    ],
)
def test_seed_words_in_each_form(file, suffix, text):
    expected = {"city": ["new york", "paris"], "sport": ["goal"]}
    assert read_seed_words_file(file(suffix, text)) == expected


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("txt", "0: Café".encode("cp1252"), "isn't UTF-8"),
        ("txt", "0: Space".encode("utf-16-le"), "isn't UTF-8"),
        ("txt", "0: Space\nFood", "line 2 has no colon"),
        ("txt", "Space: 0", "'Space' where a topic's number belongs"),
        ("txt", "0: Space\n0: Food", "gives topic 0 two names"),
        ("txt", "\n", "lists no topic"),
        pytest.param("txt", "x" * (MAX_BYTES + 1), "past the limit", id="huge"),
        ("json", '{"0": "Space", "0": "Food"}', "'0' twice"),
        ("json", '{"0": 5}', "isn't text"),
        ("json", "{", "can't be read"),
        ("csv", "topic,name\n0,Space, deep", "Quote its name"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(file, suffix, content, cause):
    with pytest.raises(UserError, match=cause):
        read_names_file(file(suffix, content))


def test_a_name_without_seed_words_is_refused(file):
    with pytest.raises(UserError, match="lacks a name or words: 'sport'"):
        read_seed_words_file(file("txt", "city: paris\nsport:"))
