from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamnem.errors import StreamnemError
from streamnem.feeds.seeds import parse_seeds, read_seeds

SEEDS = {"film": ["I, Robot", "活着", "1917"], "book": ["活着"]}
CLEAN = 'class,name\nfilm,"I, Robot"\nfilm,活着\nfilm,1917\nbook,活着\n'
SAVED = {
    "clean": CLEAN,
    "Excel": "My seeds;\r\n;\r\nName;Class\r\nI, Robot;film\r\n活着;film\r\n1917;film\r\n;\r\n活着;book\r\n",
    "typed": "Class, Name\n# Films\nfilm, I, Robot\nFilm，活着\n\nfilm , 1917 \nfilm,1917\nbook,活着",
    "pasted": "film\tI, Robot\nfilm\t活着\nfilm\t1917\nbook\t活着",
    "Chinese header": CLEAN.replace("class,name", "类别,名称"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("form", SAVED)
def test_seeds_are_the_same_however_they_were_saved(tmp_path, form, encoding):
    (tmp_path / "seeds.csv").write_bytes(SAVED[form].encode(encoding))
    assert read_seeds(tmp_path / "seeds.csv") == SEEDS


def test_a_folder_has_one_file_for_each_class(tmp_path):
    (tmp_path / "film.txt").write_bytes("I, Robot\r\n\r\n 活着 \r\n1917".encode("utf-16"))
    (tmp_path / "book.TXT").write_bytes("活着\n".encode())
    (tmp_path / "README.md").write_text("Our seeds.")
    assert read_seeds(tmp_path) == SEEDS


def test_names_are_cleaned_like_titles_and_otherwise_kept_as_typed():
    text = 'class,name\na,Tom &amp;  Jerry\na,"Weird Al" Yankovic\na,10,000 BC\na,(500) C++\na,#Alive\na,NA'
    assert parse_seeds(text) == {
        "a": ["Tom & Jerry", '"Weird Al" Yankovic', "10,000 BC", "(500) C++", "#Alive", "NA"]
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "has no seeds"),
        ("class,name\n", "has no seeds"),
        ("Up\nHeat\n", "Begin it with the line: class,name"),
        ("film,book\nUp,Emma\nHeat,Dune\n", "Begin it with the line: class,name"),
        ("class,name\nfilm,Up\n,Heat\n", ":3: ',Heat' needs a class and a name"),
        ("class,name\nfilm,Up,Heat\n", ":2: .* Give each name its own line"),
        pytest.param("class,name\nfilm," + "a" * 2001, ":2: .*2,000", id="long name"),
    ],
)
def test_unclear_seeds_get_a_message_with_the_line_and_the_cure(text, message):
    with pytest.raises(StreamnemError, match=message):
        parse_seeds(text)


def test_a_missing_file_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(StreamnemError, match=r"Cannot read .*seeds\.csv"):
        read_seeds(tmp_path / "seeds.csv")
    with pytest.raises(StreamnemError, match="has no seed files"):
        read_seeds(tmp_path)


@given(st.integers(0, 60), st.text('",;\t\n\r\0a ') | st.text())
def test_no_text_crashes_the_seed_reader(start, scrap):
    with suppress(StreamnemError):
        assert all(parse_seeds(CLEAN[:start] + scrap + CLEAN[start:]).values())


def test_a_class_that_is_once_typed_otherwise_is_one_class_in_its_commonest_spelling():
    seeds = parse_seeds("class,name\nFILM,Up\nfilm.,Heat\nfilm,Jaws\nfilm,Rocky\n")
    assert seeds == {"film": ["Up", "Heat", "Jaws", "Rocky"]}
