"""State folders that are damaged, half made or read-only."""

import os
import shutil

import pytest

from streamnem.tables.state import open_state
from tests.web.running import EXAMPLES, mine_example, run

EXAMPLE = EXAMPLES / "en/feed.jsonl", "--seeds", EXAMPLES / "en/seeds.csv", "--processes", 1


@pytest.fixture
def state(tmp_path):
    return mine_example(tmp_path / "state")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def overwrite_data(folder):
    for file in folder.glob("tables/*.sst"):
        file.write_bytes(bytes(half := file.stat().st_size // 2) + file.read_bytes()[half:])


@pytest.mark.parametrize(
    "damage",
    [
        overwrite_data,
        lambda folder: next(folder.glob("tables/*.sst")).unlink(),
        lambda folder: next(folder.glob("tables/MANIFEST-*")).unlink(),
        lambda folder: (folder / "streamnem-format").write_text(""),
    ],
)
def test_damaged_state_is_called_that(state, damage):
    damage(state)
    for command in (["entities"], ["mine", "--processes", 1]):
        assert "is damaged" in run(*command, "--state", state, status=1).stderr


def test_tables_that_lost_their_index_are_not_started_afresh(state):
    (state / "tables/CURRENT").unlink()
    before = contents(state)

    assert "is damaged" in run("mine", *EXAMPLE, "--state", state, status=1).stderr
    assert contents(state) == before


def test_a_half_made_folder_is_finished_by_the_same_command(state):
    shutil.rmtree(state / "tables")

    assert "Run that command again" in run("status", "--state", state, status=1).stderr
    assert "210 names" in run("mine", *EXAMPLE, "--state", state).stdout


def test_a_read_only_folder_is_read_and_not_written_to(state, monkeypatch):
    expected = run("entities", "--state", state).stdout
    paths = [state, *state.rglob("*")]
    for path in paths:
        path.chmod(0o555)
        os.utime(path, (0, 0))
    if os.geteuid() == 0:  # Permissions do not bind root.
        monkeypatch.setattr(os, "access", lambda *_: False)

    assert run("entities", "--state", state).stdout == expected
    assert {path.stat().st_mtime for path in paths} == {0}


def test_a_forgotten_site_leaves_the_files_too(state):
    with open_state(state) as opened:
        values = [value for key, value in opened.store.scan(b"") if b"filmvault.example" in key]

    def stored():
        files = b"".join(contents(state).values())
        return [value for value in values if len(value) > 100 and value in files]

    assert stored()
    run("forget", "--state", state, "filmvault.example")
    assert not stored()
