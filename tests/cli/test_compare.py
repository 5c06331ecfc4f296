import csv
import json

import pytest

from tests.web.running import EXAMPLES, mine_example, run, serve_process


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return mine_example(tmp_path_factory.mktemp("state"))


def write_result(path, *rows):
    keys = ("class", "name", "score", "seed")
    path.write_text("".join(json.dumps(dict(zip(keys, row, strict=False))) + "\n" for row in rows))
    return path


def test_precision_and_coverage_leave_the_seeds_out(tmp_path):
    mined = [("film", "Heat", 0.9, True), ("film", "Ronin", 0.8), ("film", "Not found", 0.7)]
    (tmp_path / "known.csv").write_text("class,name\nFilm,heat\nFilm,RONIN\nFilm,Speed\nFilm,Up\nFilm,Big\n")
    call = ["evaluate", write_result(tmp_path / "mined.jsonl", *mined), "--reference", tmp_path / "known.csv"]

    assert run(*call).stdout.splitlines()[1].split() == ["film", "0.500", "0.500", "0.500", "0.250", "2", "4"]


def test_the_example_is_measured_against_its_reference(state):
    call = ["evaluate", "--state", state, "--reference", EXAMPLES / "en/reference.csv", "--json"]
    measures = json.loads(run(*call).stdout)

    assert {label: m["to_find"] for label, m in measures.items()} == {"city": 61, "film": 61, "novel": 61}
    assert all(m["precision"] > 0.9 and m["coverage"] > 0.9 for m in measures.values())


def test_a_sample_labelled_in_a_spreadsheet_gives_an_interval(state, tmp_path):
    sample = tmp_path / "sample.csv"
    draw = ["evaluate", "--state", state, "--class", "film", "--sample", 12, "--output", sample]
    run(*draw)
    assert "no labels" in run("evaluate", "--labels", sample, status=1).stderr
    rows = list(csv.DictReader(sample.read_text("utf-8-sig").splitlines()))
    with sample.open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        for row, answer in zip(rows, [*"yyyyyYYY", "TRUE", "no", "", ""], strict=True):
            writer.writerow(row | {"correct": answer})

    shown = run("evaluate", "--labels", sample).stdout

    assert shown.splitlines()[1].split() == ["film", "0.900", "0.596", "to", "0.982", "10"]
    assert "may hold your labels" in run(*draw, status=1).stderr


def test_diff_lists_what_came_went_and_moved(tmp_path):
    old = write_result(
        tmp_path / "old.jsonl", ("film", "Heat", 0.9), ("film", "Up", 0.5), ("film", "Big", 0.5)
    )
    new = write_result(
        tmp_path / "new.jsonl", ("film", "HEAT", 0.8), ("film", "Ronin", 0.7), ("film", "Big", 0.5)
    )

    assert run("diff", old, new, "--exit-code", status=1).stdout.splitlines() == [
        "film: 1 added, 1 removed, 1 rescored",
        "  + Ronin  0.7000",
        "  - Up  0.5000",
        "  ~ HEAT  0.9000 -> 0.8000",
    ]
    assert json.loads(run("diff", old, new, "--tolerance", 0.2, "--json").stdout)["film"]["changed"] == []


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_an_export_does_not_differ_from_its_state(state, tmp_path, suffix):
    run("entities", "--state", state, "--output", tmp_path / f"names{suffix}")
    assert "the same" in run("diff", tmp_path / f"names{suffix}", state, "--exit-code").stdout


def test_a_service_does_not_differ_from_its_state(state):
    with serve_process(state) as (_, url):
        assert "the same" in run("diff", url, state, "--exit-code").stdout


@pytest.mark.parametrize(
    ("name", "reason"),
    [("a.jsonl", "a.jsonl:1"), ("a.csv", "columns"), ("a.parquet", "Parquet"), ("a.txt", "no scores")],
)
def test_a_file_that_is_no_export_is_refused(state, tmp_path, name, reason):
    (tmp_path / name).write_text("Heat\n")
    assert reason in run("diff", tmp_path / name, state, status=1).stderr
