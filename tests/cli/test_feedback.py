import json

import pytest

from streamnem.feeds.seeds import parse_seeds
from streamnem.tables.state import open_state
from streamnem.tables.worker_offsets import claim
from tests.web.running import mine_example, run, serve_process


@pytest.fixture
def state(tmp_path):
    return ["--state", mine_example(tmp_path / "state")]


def result(source):
    return run("entities", *source, "--format", "jsonl").stdout


def names(source, label):
    return set(run("entities", *source, "--class", label, "--format", "txt").stdout.splitlines())


def test_adding_a_seed_and_removing_it_changes_nothing(state):
    before = result(state)

    run("seeds", "add", *state, "--class", "CITY", "Lisbon")
    assert "city,Lisbon" in run("seeds", "list", *state).stdout
    assert result(state) != before
    run("seeds", "remove", *state, "lisbon")

    assert result(state) == before


def test_a_class_is_removed_and_added_again_from_its_listed_seeds(state, tmp_path):
    before = result(state)
    (tmp_path / "film.csv").write_text(run("seeds", "list", *state, "--class", "film").stdout)

    assert "film: 0 names (-" in run("seeds", "remove", *state, "--class", "film", "--all").stdout
    assert '"film"' not in result(state)
    run("seeds", "add", *state, "--file", tmp_path / "film.csv")

    assert result(state) == before


def test_a_listed_seed_is_no_formula_and_reads_back_as_it_was(state):
    run("seeds", "add", *state, "--class", "film", "=1+1")
    listed = run("seeds", "list", *state).stdout

    assert "film, =1+1" in listed
    assert "=1+1" in parse_seeds(listed)["film"]


def test_a_rejected_name_goes_and_an_accepted_one_comes(state):
    run("reject", *state, "Lisbon")
    run("accept", *state, "--class", "city", "Atlantis")

    assert names(state, "city") & {"Lisbon", "Atlantis"} == {"Atlantis"}
    assert "rejected" in run("explain", *state, "Lisbon").stdout
    assert "accepted by the user" in run("explain", *state, "Atlantis").stdout


def test_undo_walks_back_one_edit_at_a_time_or_takes_an_id(state):
    first = run("reject", *state, "Lisbon").stdout.split()[1].rstrip(":")
    run("reject", *state, "Athens")
    run("reject", *state, "Lima")

    run("undo", *state, first)
    assert "reject name Lima" in run("undo", *state).stdout

    assert names(state, "city") & {"Lisbon", "Athens", "Lima"} == {"Lisbon", "Lima"}
    assert run("undo", *state, "--list").stdout.count("(undone)") == 2


def test_rejecting_its_only_pattern_rejecting_it_and_forgetting_it_take_a_sites_names_alike(state):
    films = names(state, "film")
    [judged] = json.loads(run("patterns", *state, "--site", "filmvault.example", "--json").stdout)
    run("reject", *state, "--pattern", judged["pattern"]["id"])
    without = names(state, "film")
    run("undo", *state)

    assert without < films
    run("reject", *state, "--site", "www.filmvault.example")
    assert names(state, "film") == without
    run("undo", *state)
    run("forget", *state, "filmvault.example")
    assert names(state, "film") == without


def test_feedback_reaches_a_running_service_by_its_url_and_not_by_its_folder(state):
    with serve_process(state[1]) as (_, url):
        assert "--url" in run("reject", *state, "Lisbon", status=1).stderr
        assert "(-1)" in run("reject", "--url", url, "Lisbon").stdout
    assert "Lisbon" not in names(state, "city")


def test_a_stopped_workers_folder_takes_no_feedback_that_kafka_would_not_see(tmp_path):
    with open_state(tmp_path, create=True) as state:
        claim(state, "crawl", "0123")
    for call in (["seeds", "add", "--class", "film", "Heat"], ["status", "--wait"], ["serve", "--port", 0]):
        assert "belongs to a Kafka worker" in run(*call, "--state", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    "call",
    [
        ["reject"],
        ["reject", "Heat", "--site", "a.example"],
        ["seeds", "add", "Heat"],
        ["seeds", "remove", "--all"],
    ],
)
def test_an_unclear_call_is_refused(state, call):
    assert "Give " in run(*call, *state, status=2).stderr
