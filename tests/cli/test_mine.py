"""`streamnem mine`, run as users run it."""

import csv
import gzip
import json
import os
import resource
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.web import Recipe, generate
from streamnem.tables.state import open_state

EXAMPLES = Path(__file__).parents[2] / "examples"
FEED, SEEDS = EXAMPLES / "en/feed.jsonl", EXAMPLES / "en/seeds.csv"
MINE = [sys.executable, "-m", "streamnem", "mine"]


def mine(*arguments, **options):
    return subprocess.run([*MINE, *map(str, arguments)], capture_output=True, **{"text": True} | options)


def names(lines):
    return {(entity["class"], entity["name"]) for entity in map(json.loads, lines.splitlines())}


def reference(language):
    with (EXAMPLES / language / "reference.csv").open(encoding="utf-8") as file:
        return {(row["class"], row["name"]) for row in csv.DictReader(file)}


def error_of(run):
    """The one line that a failed run ends with."""
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    (line,) = [line for line in run.stderr.splitlines() if line.startswith("Error: ")]
    return line


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    feed = generate(tmp_path_factory.mktemp("web"), Recipe(30_000, "en", 0))
    arguments = feed, "--seeds", feed.parent / "seeds.csv"
    return arguments, mine(*arguments, "--output", "-", "--processes", 1).stdout


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_example_is_mined_whole_in_three_rounds(language):
    run = mine(
        EXAMPLES / language / "feed.jsonl", "--seeds", EXAMPLES / language / "seeds.csv", "--output", "-"
    )
    assert names(run.stdout) == reference(language)
    assert {json.loads(line)["round"] for line in run.stdout.splitlines()} == {1, 2, 3}


def test_the_summary_names_sites_unmatched_seeds_and_a_class_that_found_nothing(tmp_path):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(SEEDS.read_text("utf-8") + "film,No Such Film\nriver,Danube\nriver,Volga\n", "utf-8")
    summary = mine(FEED, "--seeds", seeds).stdout
    assert "film: 70 names from 10 seeds" in summary
    assert "reelbase.example (36)" in summary
    assert "seeds that matched nothing: No Such Film" in summary
    assert "river: 0 names" in summary
    assert "Add seeds that one crawled site has pages for" in summary


def test_a_second_run_adds_pages_and_keeps_the_seeds_and_settings(tmp_path):
    lines = FEED.read_text("utf-8").splitlines(keepends=True)
    mine("-", "--seeds", SEEDS, "--state", tmp_path, "--set", "rounds=2", input="".join(lines[::2]))
    run = mine("-", "--state", tmp_path, "--output", "-", input="".join(lines[1::2]))
    assert run.stdout == mine(FEED, "--seeds", SEEDS, "--set", "rounds=2", "--output", "-").stdout
    assert names(run.stdout) < reference("en")


def test_settings_come_from_a_toml_file_and_options_stand_over_it(tmp_path):
    config = tmp_path / "settings.toml"
    config.write_bytes('method = "paper"\r\nrounds = 1\r\nmin_seeds = 5\r\n'.encode("utf-16"))
    mine(FEED, "--seeds", SEEDS, "--state", tmp_path / "s", "--config", config, "--set", "min_seeds=4")
    with open_state(tmp_path / "s") as state:
        assert (state.settings.contexts, state.settings.rounds, state.settings.min_seeds) == ("windows", 1, 4)


def test_a_setting_may_be_typed_in_capitals_or_pasted_with_no_break_spaces(tmp_path):
    (tmp_path / "settings.toml").write_text('method =\xa0"Paper"\n', "utf-8")
    mine(FEED, "--seeds", SEEDS, "--state", tmp_path / "s", "--config", tmp_path / "settings.toml")
    with open_state(tmp_path / "s") as state:
        assert state.settings.method == "paper"


def test_a_bad_record_is_counted_and_skipped():
    run = mine("-", "--seeds", SEEDS, "--output", "-", input=FEED.read_text("utf-8") + '{"url": 1\n')
    assert (run.returncode, names(run.stdout)) == (0, reference("en"))
    assert "Skipped 1 bad record" in run.stderr


def test_what_precedes_a_cut_is_kept_and_the_old_output_is_not_touched(tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(FEED.read_bytes())[:-12])
    (tmp_path / "out.jsonl").write_text("earlier")
    run = mine(
        tmp_path / "cut.jsonl.gz",
        "--seeds",
        SEEDS,
        "--state",
        tmp_path / "s",
        "--output",
        tmp_path / "out.jsonl",
    )
    assert "cut" in error_of(run)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert len(names(mine("--state", tmp_path / "s", "--output", "-").stdout)) > 200


def test_mistakes_get_one_line_that_says_what_to_do(tmp_path):
    (tmp_path / "empty.csv").write_text("class,name\n")
    assert "Check the path" in error_of(mine("missing.jsonl", "--seeds", SEEDS))
    assert "no seed" in error_of(mine(FEED, "--seeds", tmp_path / "empty.csv"))
    assert "The settings are" in error_of(mine(FEED, "--seeds", SEEDS, "--set", "round=3"))
    assert "new or empty folder" in error_of(mine(FEED, "--seeds", SEEDS, "--state", tmp_path))
    assert "another output file" in error_of(mine(FEED, "--seeds", SEEDS, "--output", tmp_path / "no/x.csv"))
    assert mine(FEED).returncode == 2


def test_the_output_may_not_replace_an_input(tmp_path):
    feed = tmp_path / "feed.jsonl"
    feed.write_bytes(FEED.read_bytes())
    assert "is also an input" in error_of(mine(feed, "--seeds", SEEDS, "--output", feed))
    assert feed.read_bytes() == FEED.read_bytes()


def test_locked_state_is_refused(tmp_path):
    with open_state(tmp_path, create=True):
        assert "is locked" in error_of(mine(FEED, "--seeds", SEEDS, "--state", tmp_path))


def test_state_of_a_later_release_is_refused_untouched(tmp_path):
    mine(FEED, "--seeds", SEEDS, "--state", tmp_path)
    (tmp_path / "streamnem-format").write_text("99\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert "Upgrade streamnem" in error_of(mine(FEED, "--seeds", SEEDS, "--state", tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_the_number_of_processes_changes_nothing(web):
    arguments, expected = web
    assert mine(*arguments, "--output", "-", "--processes", 3).stdout == expected


@pytest.mark.parametrize("stage", ["Learning templates", "Scoring", "Writing the result"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_the_next_run_finishes_one_that_was_stopped(web, tmp_path, stage, stop):
    arguments, expected = web
    command = [*MINE, *arguments, "--state", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        assert any(line.startswith(stage) for line in run.stderr)
        (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)
        assert "Traceback" not in run.stderr.read()  # This ends only when the other processes have too.
    assert mine("--state", tmp_path, "--output", "-").stdout == expected


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_no_temporary_files(web, tmp_path, stop):
    command, environment = (
        [*MINE, *web[0], "--output", tmp_path / "o.csv"],
        {**os.environ, "TMPDIR": tmp_path},
    )
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as run:
        assert any(line.startswith("Learning templates") for line in run.stderr)
        os.killpg(run.pid, stop)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode
    assert list(tmp_path.iterdir()) == []


def test_an_export_that_finds_no_room_names_its_file_and_leaves_it_alone(tmp_path):
    output = tmp_path / "names.jsonl"
    mine(FEED, "--seeds", SEEDS, "--state", tmp_path / "s", "--output", output)
    before = output.read_bytes()
    run = subprocess.run(
        [*MINE[:-1], "entities", "--state", tmp_path / "s", "--output", output],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert f"Cannot write {output}" in error_of(run)
    assert output.read_bytes() == before


def test_a_disk_that_fills_up_gives_a_message_and_loses_nothing(web, tmp_path):
    arguments, expected = web

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    error = error_of(mine(*arguments, "--state", tmp_path, preexec_fn=limit_files))
    assert "File too large" in error
    assert "free space" in error
    assert mine(*arguments, "--state", tmp_path, "--output", "-").stdout == expected


@pytest.mark.parametrize(
    ("language", "method", "precision", "coverage"),
    [("en", "default", 0.98, 0.97), ("zh", "default", 0.95, 0.97), ("en", "paper", 0.96, 0.71)],
)
def test_real_crawls_are_mined_as_well_as_the_docs_say(
    shared, tmp_path, language, method, precision, coverage
):
    folder, output = shared / "crawl" / language, tmp_path / "names.jsonl"
    mine(
        folder / "feed.jsonl.gz", "--seeds", folder / "seeds-20a.csv", "--method", method, "--output", output
    )
    score = runpy.run_path(str(shared / "crawl/score.py"))["score"]
    mean = score(output, folder / "gold.tsv", folder / "seeds-20a.csv")["mean"]
    assert mean[0] >= precision
    assert mean[1] >= coverage
