"""A stored generation, of more entities than one chunk holds."""

import pytest

from streamnem import Miner
from streamnem.core.names import name_key
from streamnem.core.results import Row
from streamnem.tables import chunks, parts
from streamnem.tables.state import open_state
from tests.core.crawl import names, site

FILMS = names("film", 0, 420)
VARIANTS = [FILMS[9].replace(" ", "-" * dashes) for dashes in range(1, 24)]
FIRST = site("first.example/film/{n}", "{name} - First", FILMS[:400] + VARIANTS)
OTHERS = [page for host in "abcd" for page in site(host + ".example/m/{n}", "Reel – {name}", FILMS[:150])]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNKS_AT_ONCE", 2)
    monkeypatch.setattr(parts, "PART_BYTES", 500)
    with Miner({"film": FILMS[:5]}, tmp_path) as miner:
        miner.add(FIRST + OTHERS)
        list(miner.entities())
    return tmp_path


def test_entities_read_alike_in_bulk_by_name_and_as_rows(folder):
    with open_state(folder) as state:
        results = state.generations.current()
        entities = list(results.entities())
        assert {e.name for e in entities} == {*FILMS[:400], *VARIANTS}
        assert entities == sorted(entities, key=lambda e: (-e.score, name_key(e.name)))
        assert list(results.classes["film"].entities(range(0, 400, 7))) == entities[:400:7]
        for e, row in zip(entities, results.rows(), strict=True):
            assert results.lookup(e.name.upper()) == [e]
            assert [s.example.name for s in e.supports if s.example] == [e.name] * min(len(e.supports), 3)
            counts = len(e.supports), sum(s.pages for s in e.supports)
            url = e.supports[0].example.url
            assert row == Row("film", e.name, e.score, e.round, e.seed, *counts, e.aliases, url)


def test_a_name_lists_its_first_twenty_aliases(folder):
    with open_state(folder) as state:
        spellings = sorted([FILMS[9], *VARIANTS], key=name_key)
        for name in spellings:
            [entity] = state.generations.current().lookup(name)
            assert list(entity.aliases) == [other for other in spellings if other != name][:20]


def test_changes_turn_one_generation_into_the_next(folder):
    pages = site("first.example/film/{n}", "{name} - First", FILMS[:390] + FILMS[400:])
    with Miner(state=folder) as miner:
        earlier = miner._state.generations.current()
        scores = {row.name: row.score for row in earlier.rows()}
        miner.add(pages)
        expected = {entity.name: entity.score for entity in miner.entities()}
        kinds = set()
        for changes in miner._state.generations.current().changes(earlier):
            for row in changes.of_class.rows(changes.ranks):
                kinds.add(changes.kind)
                before = scores.pop(row.name, None)
                assert (before is None) == (changes.kind == "added")
                if changes.kind != "withdrawn":
                    assert before != row.score
                    scores[row.name] = row.score
    assert (scores, kinds) == (expected, {"added", "changed", "withdrawn"})
