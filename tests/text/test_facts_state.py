import json
import subprocess
import sys
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.cli.main import main
from streamnem.drivers.facts import search_facts
from streamnem.errors import StreamnemError
from streamnem.tables.facts import open_facts
from streamnem.tables.state import open_state
from streamnem.tables.store import Store
from streamnem.text.facts.records import Fact

pytestmark = pytest.mark.usefixtures("english_model")


def run(*arguments, text=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=text)


def add_text(state, text):
    result = run("facts", "extract", "-", "--state", state, text=text)
    assert result.exit_code == 0, result.output


def stating(subject, relation, object_, sentence=None):
    return [
        Fact(
            sentence or f"{subject} {relation} {object_}.", subject, relation, object_, 0.8, subject, object_
        )
    ]


def store(state, *sentences):
    with open_facts(state, write=True) as table:
        table.put(sentences)


def test_later_text_adds_to_the_facts_and_repeated_text_does_not(tmp_path):
    for text in ("Marie Curie discovered radium.", "In 1898, Marie Curie discovered polonium.") * 2:
        add_text(tmp_path, text)
    found = run("facts", "search", "marie CURIE", "--state", tmp_path, "--format", "jsonl")
    facts = {fact["other"]: fact for fact in map(json.loads, found.stdout.splitlines())}
    assert facts.keys() == {"radium", "polonium", "1898"}
    assert facts["radium"]["sentences"] == ["Marie Curie discovered radium."]
    assert "Marie Curie | discovered | radium" in run("facts", "search", "radium", "--state", tmp_path).stdout


def test_a_concept_that_goes_with_everything_ranks_below_a_particular_one(tmp_path):
    others = [stating(name, "visited", "Paris") for name in ("Ann", "Bob", "Cy", "Curie")]
    store(tmp_path, *others, stating("Curie", "found", "radium"))
    found = search_facts(tmp_path, "Curie")
    assert [fact.other for fact in found.facts] == ["radium", "Paris"]
    assert found.facts[0].npmi == pytest.approx(log(5 / 2) / log(5), abs=1e-4)
    assert [(n.name, n.relation, n.outgoing) for n in search_facts(tmp_path, "radium").neighbours] == [
        ("Curie", "found", False)
    ]


def test_one_statement_in_two_sentences_is_listed_once_with_both(tmp_path):
    store(tmp_path, *(stating("Curie", "found", "radium", sentence) for sentence in ("First.", "Second.")))
    [fact] = search_facts(tmp_path, "Curie").facts
    assert (fact.count, sorted(fact.sentences)) == (2, ["First.", "Second."])


NAMES = st.sampled_from(["Ann", "Anna", "The Bob"])


@settings(max_examples=15)
@given(st.lists(st.tuples(NAMES, st.just("met"), NAMES, st.sampled_from("ABC")), min_size=1, max_size=6))
def test_the_table_depends_only_on_each_sentences_latest_facts(history):
    with TemporaryDirectory() as stepwise, TemporaryDirectory() as at_once:
        for row in history:
            store(Path(stepwise), stating(*row))
        store(Path(at_once), *(stating(*row) for row in {row[3]: row for row in history}.values()))
        for name in ("Ann", "Anna", "Bob"):
            assert search_facts(stepwise, name) == search_facts(at_once, name)


def test_mined_entities_are_concepts_while_a_miner_holds_the_state(tmp_path):
    films = [f"{a} {b}" for a in ("Harbour", "Winter", "Silent") for b in ("Lights", "Tales", "Roads")]
    pages = [
        {"url": f"https://films.example/title/{number}", "title": f"{name} - Film Base"}
        for number, name in enumerate([*films, "Catch Me If You Can"])
    ]
    (tmp_path / "feed.jsonl").write_text("\n".join(map(json.dumps, pages)))
    (tmp_path / "seeds.csv").write_text("class,name\n" + "".join(f"film,{name}\n" for name in films[:6]))
    state = tmp_path / "state"
    assert (
        run("mine", tmp_path / "feed.jsonl", "--seeds", tmp_path / "seeds.csv", "--state", state).exit_code
        == 0
    )
    with open_state(state, write=True):
        add_text(state, "Spielberg directed Catch Me If You Can.")
    assert [n.name for n in search_facts(state, "Catch Me If You Can").neighbours] == ["Spielberg"]


def test_search_works_while_facts_are_being_added(tmp_path):
    assert search_facts(tmp_path, "Curie").facts == []
    with open_facts(tmp_path, write=True) as table:
        table.put([stating("Curie", "found", "radium")])
        assert search_facts(tmp_path, "Curie").total == 1


def test_an_unknown_name_brings_suggestions(tmp_path):
    add_text(tmp_path, "Marie Curie discovered radium.")
    assert "Try: marie curie" in run("facts", "search", "Curie", "--state", tmp_path).stderr


def test_searching_a_folder_without_state_fails(tmp_path):
    result = run("facts", "search", "Curie", "--state", tmp_path / "typo")
    assert result.exit_code == 1
    assert not (tmp_path / "typo").exists()


def test_a_later_format_is_refused_untouched(tmp_path):
    with Store(tmp_path / "facts") as database:
        database.write({b"m/format": b"2"})
    before = {path: path.read_bytes() for path in (tmp_path / "facts").iterdir()}
    with pytest.raises(StreamnemError, match="format 2"):
        store(tmp_path, stating("Curie", "found", "radium"))
    assert {path: path.read_bytes() for path in (tmp_path / "facts").iterdir()} == before


def test_search_needs_no_text_library():
    code = "import sys, streamnem.drivers.facts; sys.exit('spacy' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
