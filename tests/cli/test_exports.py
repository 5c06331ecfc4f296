import csv
import io
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamnem.core.results import Row
from streamnem.errors import StreamnemError
from streamnem.exports import FORMATS, export, format_for
from streamnem.exports.reading import read_export
from streamnem.feeds.titles import clean_title
from tests.web.running import mine_example, run

NAMES = st.text("=+-@'\",;| a1汉é", min_size=1).map(clean_title).filter(bool)


def exported(names, format, label="film"):
    return b"".join(export([Row(label, name, 0.5) for name in names], format))


def test_spacy_finds_the_exported_names(tmp_path):
    spacy = pytest.importorskip("spacy")
    run("entities", "--state", mine_example(tmp_path / "state"), "--output", tmp_path / "names.spacy.jsonl")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "names.spacy.jsonl")

    found = nlp("We saw La Dolce Vita in Rio de Janeiro, and read Moby-Dick.").ents

    assert [(span.label_, span.text) for span in found] == [
        ("film", "La Dolce Vita"),
        ("city", "Rio de Janeiro"),
        ("novel", "Moby-Dick"),
    ]
    assert found[0].id_ == "film:la dolce vita"


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::UserWarning")
def test_jieba_keeps_the_exported_names_whole(tmp_path):
    import jieba

    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(tmp_path)
    sentence = "我看了我不是药神和你的名字"
    assert "我不是药神" not in tokenizer.lcut(sentence)

    tokenizer.load_userdict(io.BytesIO(exported(["我不是药神", "你的名字", "Apollo 13"], "jieba", "电影")))
    tokenizer.load_userdict(io.BytesIO(exported(["西游记 1986"], "jieba", "TV_show")))

    assert {"我不是药神", "你的名字"} <= set(tokenizer.lcut(sentence))
    assert (tokenizer.user_word_tag_tab["Apollo 13"], tokenizer.user_word_tag_tab["西游记 1986"]) == (
        "nz",
        "tvshow",
    )


@given(names=st.lists(NAMES, min_size=1, max_size=5))
def test_a_spreadsheet_sees_no_formula_and_the_names_read_back(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "formulas.csv"
    path.write_bytes(exported(names, "csv", "=class"))

    cells = itertools.chain(*csv.reader(path.read_text("utf-8-sig").splitlines()))

    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert [(row.label, row.name) for row in read_export(str(path))] == [("=class", name) for name in names]


@pytest.mark.parametrize("size", [0, 45_000])
def test_parquet_of_any_size_reads_back(size):
    parquet = pytest.importorskip("pyarrow.parquet")
    names = [f"名 {number}" for number in range(size)]
    assert parquet.read_table(io.BytesIO(exported(names, "parquet")))["name"].to_pylist() == names


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_streams(format):
    assert all(itertools.islice(export(itertools.repeat(Row("film", "Heat", 0.5)), format), 2))


def test_a_files_suffix_gives_its_format():
    files = ["a.JSONL", "b.spacy.jsonl", "c.csv", "d.dic", "e.dict", "-"]
    assert list(map(format_for, files)) == ["jsonl", "spacy", "csv", "ik", "jieba", "jsonl"]
    with pytest.raises(StreamnemError, match=r"names\.xlsx.*\.csv"):
        format_for("names.xlsx")
