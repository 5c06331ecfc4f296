import json
import subprocess
import sys

import pytest

from streamnem.core.feedback import Edit
from streamnem.feeds import Reject
from streamnem.tables.state import open_state
from tests.web.running import mine_example, run, serve_process


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return mine_example(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="module")
def url(state):
    with serve_process(state, token="s3cret") as (_, url):
        yield url


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("STREAMNEM_TOKEN", "s3cret")


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (["entities"], "Casablanca"),
        (["entities", "--class", "Film", "--search", "god", "--format", "csv"], "film,The Godfather,"),
        (["patterns"], "filmvault.example/archive/"),
        (["patterns", "--review", "--json"], '"decides"'),
        (["explain", "la", "dolce", "vita"], "Watch [La Dolce Vita] online"),
        (["explain", "La Dolce Vita"], "your seeds"),
        (["explain", "Falafel"], "[Falafel] Recipe"),
        (["status", "--wait"], "Settled   yes"),
        (["seeds", "list", "--class", "city"], "city,Buenos Aires"),
    ],
)
def test_a_folder_and_a_service_give_the_same_answer(state, url, command, shown):
    answer = run(*command, "--url", url).stdout

    assert shown in answer
    assert run(*command, "--state", state).stdout == answer


def test_one_pattern_shows_both_scores_and_examples(state):
    [judged] = json.loads(run("patterns", "--state", state, "--site", "skycheck.example", "--json").stdout)

    shown = run("patterns", judged["pattern"]["id"], "--state", state).stdout

    assert f"inter-class {judged['pattern']['inter']:.3f}, intra-class" in shown
    assert "Weather in [" in shown


def test_an_unknown_class_is_an_error_that_leaves_the_output_alone(state, url, tmp_path):
    output = tmp_path / "names.csv"
    output.write_text("kept")
    for source in (["--state", state], ["--url", url]):
        failure = run("entities", *source, "--class", "flim", "--output", output, status=1)
        assert "The classes are: city, film, novel" in failure.stderr
    assert output.read_text() == "kept"


def test_exactly_one_source_is_needed(state, url):
    assert "--state DIR or --url URL" in run("status", status=2).stderr
    run("status", "--state", state, "--url", url, status=2)


def test_a_wrong_token_or_address_is_explained(url, monkeypatch):
    monkeypatch.setenv("STREAMNEM_TOKEN", "wrong")
    assert "STREAMNEM_TOKEN" in run("status", "--url", url, status=1).stderr
    assert "not a service's URL" in run("status", "--url", url.replace("http", "ftp"), status=1).stderr


def test_a_service_that_has_stopped_is_explained(tmp_path):
    with serve_process(tmp_path) as (_, url):
        assert "no classes yet" in run("status", "--url", url).stdout
    assert "Check that `serve` or `worker` runs" in run("status", "--url", url, status=1).stderr


def test_status_shows_bad_records_and_does_not_wait_for_a_miner_that_is_not_running(tmp_path):
    with open_state(mine_example(tmp_path), write=True) as state:
        state.rejects.add([Reject("no URL", "feed.jsonl", 7, '{"title": "x"}')])
        state.feedback.append([Edit("reject_name", ("Lisbon",))])

    assert "Settled   no" in run("status", "--state", tmp_path).stdout
    assert "feed.jsonl:7: no URL" in run("status", "--state", tmp_path, "--rejected").stdout
    assert "no miner is running" in run("status", "--state", tmp_path, "--wait", status=1).stderr


def test_the_commands_import_nothing_heavy_until_they_run():
    modules = ", ".join(f"streamnem.cli.{m}" for m in ("entities", "inspect", "feedback", "compare", "serve"))
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "rocksdict", "aiohttp", "pyarrow"} & set(loaded.split())
