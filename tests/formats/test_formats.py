"""State of every format from 2 on opens, whole, in this version.

Each archive is the English example with one bad record added, mined, and with "Parasite" rejected.
"""

import tarfile
from pathlib import Path

import pytest

from streamnem import Miner
from streamnem.tables.state import FORMAT, open_state


@pytest.fixture(params=range(2, FORMAT + 1))
def folder(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "state"


def test_its_result_feedback_and_bad_records_are_read(folder):
    with open_state(folder) as state:
        results = state.generations.current()
        (film,) = results.lookup("la dolce vita")
        assert sum(1 for _ in results.entities()) == 209
        assert results.patterns[film.supports[0].pattern].site == "arthouse-nights.example"
        assert [edit.action for edit in state.feedback.log()] == ["seed_file", "reject_name"]
        assert len(state.rejects.latest()) == 1
        assert state.sites.totals().pages == 392


@pytest.mark.parametrize("settings", [{}, {"url_frequency": 9}], ids=["as stored", "sorted again"])
def test_it_is_mined_further(folder, settings):
    with Miner(state=folder, **settings) as miner:
        miner.add([("https://popcornlog.example/movies/stalker", "Stalker | Movie Reviews | Popcorn Log")])
        names = {entity.name for entity in miner.entities()}
    assert len(names) == 210
    assert "Stalker" in names
    assert "Parasite" not in names
