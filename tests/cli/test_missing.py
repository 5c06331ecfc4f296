"""`explain` of a name that was not mined."""

import json

import pytest

from tests.web.running import film, mine_example, run

OTHER_SPELLING = {"url": "https://popcornlog.example/movies/et", "title": "ET | Movie Reviews | Popcorn Log"}


@pytest.fixture
def state(tmp_path):
    (tmp_path / "more.jsonl").write_text(json.dumps([film("E.T."), OTHER_SPELLING, film("Krull", 2)]))
    state = "--state", mine_example(tmp_path / "state")
    run("mine", tmp_path / "more.jsonl", *state, "--processes", 1)
    return state


def causes(state, name):
    missing = json.loads(run("explain", *state, name, "--json").stdout)["missing"]
    return [(cause["kind"], cause["names"] or cause["text"]) for cause in missing]


def test_the_spelling_that_was_mined_is_named(state):
    assert causes(state, "The God-father") == [("other_spelling", ["The Godfather"])]


def test_a_misspelt_name_is_shown_the_right_one(state):
    assert causes(state, "Casablanka")[0] == ("similar_name", ["Casablanca"])


@pytest.mark.parametrize(("kind", "reason"), [("pattern", "rejected it."), ("site", "rejected its site.")])
def test_the_users_rejection_is_named_with_or_without_another_spelling(state, kind, reason):
    [judged] = json.loads(run("patterns", *state, "--site", "reelbase.example", "--json").stdout)
    run("reject", *state, f"--{kind}", judged["pattern"]["id" if kind == "pattern" else "site"])

    spelling, *refusals = causes(state, "E.T.")

    assert spelling == ("other_spelling", ["ET"])
    for found in (refusals, causes(state, "Krull")):
        assert {(kind, text.rpartition("the user ")[2]) for kind, text in found} == {
            ("refused_pattern", reason)
        }


def test_a_name_that_was_rejected_in_another_spelling_says_so(state):
    run("reject", *state, "Krull!")

    [(kind, text)] = causes(state, "Krull")

    assert kind == "rejected_spelling"
    assert "krull!" in text


def test_seeds_of_a_new_class_that_find_nothing_get_advice(state):
    shown = run("seeds", "add", *state, "--class", "river", "Danube", "Volga").stdout

    assert "river has no names. No URL pattern" in shown
