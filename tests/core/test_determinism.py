"""A settled result depends only on the latest pages, the seeds, the feedback and the settings."""

from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem import Miner
from tests.core.crawl import names, site

FILMS, BOOKS = names("film", 0, 70), names("book", 0, 30)
SEEDS = {"film": FILMS[:5], "book": BOOKS[:5]}
MONDAY, TUESDAY = "2026-03-02T08:00:00Z", "2026-03-03T08:00:00Z"

PAGES = [
    *site("first.example/film/{n}", "{name} - First Stop", FILMS[:30]),
    *site("second.example/m/{slug}", "Second Look | {name} | Films", FILMS[12:45]),
    *site("third.example/view?id={n}", "{name} by {other} - The Third", FILMS[30:60]),
    *site("shelf.example/book/{n}", "{name} - The Shelf", BOOKS + FILMS[20:22]),
    *site("small.example/{n}", "{name}", FILMS[:4]),
]
RECORDS = [{"url": url, "title": title, "fetched_at": MONDAY} for url, title in PAGES] + [
    {"url": PAGES[8][0], "title": "Renamed - First Stop", "fetched_at": TUESDAY},
    {"url": PAGES[9][0], "status": 404, "fetched_at": TUESDAY},
    {"url": PAGES[10][0], "title": "Tied - First Stop", "fetched_at": MONDAY},
]


def result(miner):
    return list(miner.entities()), miner.patterns()


@pytest.fixture(scope="module", params=["default", "paper"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def in_one_go(method):
    with Miner(SEEDS, method=method) as miner:
        miner.add(RECORDS)
        return result(miner)


@settings(max_examples=12)
@given(st.permutations(RECORDS), st.lists(st.sampled_from(RECORDS), max_size=30), st.data())
def test_order_batches_duplicates_and_restarts_change_nothing(method, in_one_go, records, repeats, data):
    records = records + repeats
    cuts = sorted(data.draw(st.lists(st.integers(0, len(records)), max_size=4)))
    with TemporaryDirectory() as folder:
        for start, stop in zip([0, *cuts], [*cuts, None], strict=True):
            other_seeds = stop is not None and data.draw(st.booleans())
            with Miner({"film": BOOKS[10:20]} if other_seeds else SEEDS, folder, method=method) as miner:
                miner.add(records[start:stop])
                if stop is None or data.draw(st.booleans()):
                    found = result(miner)
    assert found == in_one_go


def test_a_changed_title_or_a_404_withdraws_its_name(in_one_go):
    found = {entity.name for entity in in_one_go[0]}
    assert {"Renamed", FILMS[7]} <= found
    assert not {FILMS[8], FILMS[9]} & found


def test_withdrawn_evidence_takes_with_it_what_it_had_promoted():
    with Miner(SEEDS) as miner:
        miner.add(RECORDS)
        assert miner.lookup(FILMS[55])
        miner.add({"url": url, "status": 410} for url, _ in PAGES if "second" in url)
        assert not miner.lookup(FILMS[55])


def test_a_pattern_learnt_today_applies_to_pages_stored_yesterday(tmp_path):
    with Miner({"film": FILMS[:5]}, tmp_path) as miner:
        miner.add(RECORDS)
        assert not miner.lookup(BOOKS[20])
    with Miner(SEEDS, tmp_path) as miner:
        assert [entity.label for entity in miner.lookup(BOOKS[20])] == ["book"]


def test_changing_the_method_and_back_changes_nothing(tmp_path, method, in_one_go):
    with Miner(SEEDS, tmp_path, method={"paper": "default", "default": "paper"}[method]) as miner:
        miner.add(RECORDS)
        assert result(miner) != in_one_go
    with Miner(state=tmp_path, method=method) as miner:
        assert result(miner) == in_one_go
