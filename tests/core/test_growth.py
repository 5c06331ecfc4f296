"""A site that grows and changes is stored, learnt and reported as if it had come in one go."""

import random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem import Miner
from streamnem.core.pages import Page, latest
from streamnem.core.sites import lessons, site_miner
from streamnem.core.sites.listing import Listing
from streamnem.core.titles import Titles
from streamnem.drivers.settling import is_settled
from streamnem.tables.shelves import Shelf
from streamnem.tables.sites import SiteTables
from tests.core.crawl import mined, names, site

FILMS = names("film", 0, 900)
WORDS = [name.split()[0].lower() for name in names("word", 0, 300)]


def headlines(count, frame="{} - The Daily"):
    chance = random.Random(count)
    return [frame.format(" ".join(chance.choices(WORDS, k=8))) for _ in range(count)]


PAGES = [
    *site("reel.example/film/{n}", "{name} ({n}) - Reel", FILMS[:400]),
    *site("reel.example/film/x{n}.html", "Watch {name} by {other} | Reel", FILMS[400:600]),
    *site("reel.example/film/9{n}", "Page not found", FILMS[:5]),
    *site("reel.example/news/{n}", "{name}", headlines(200)),
    *site("view.example/show?id={n}&lang=en", "{name}: Cast", FILMS[300:700]),
    *(page for size in range(1, 16) for page in site(f"small{size}.example/{{n}}", "{name}", FILMS[:size])),
]


def derived(miner):
    entities, state = list(miner.entities()), miner._state
    reported = {key: (evidence, state.evidence.pages(key)) for key, evidence in state.evidence}
    stored = sorted((url, page.url, page.title) for url, pages in state.sites.pages() for page in pages)
    return entities, miner.patterns(), reported, state.sites.totals(), stored


@settings(max_examples=8)
@given(
    st.randoms(use_true_random=True), st.lists(st.sampled_from([1, 3, 12, 60, 300]), min_size=2, max_size=4)
)
def test_pages_that_come_change_and_go_leave_what_one_run_would(chance, sizes):
    records = [{"url": url, "title": title} for url, title in chance.sample(PAGES, len(PAGES))]
    batches = []
    for size in sizes:
        batches.append([records.pop() for _ in range(min(size, len(records) - 100))])
        for old in chance.sample(records, chance.choice([0, 0, 1, 5])):
            batches[-1].append(old | chance.choice([{}, {"status": 404}, {"title": "Page not found"}]))
    with Miner({"film": FILMS[::40]}) as stepwise, Miner({"film": FILMS[::40]}) as at_once:
        for batch in [records, *batches]:
            stepwise.add(batch)
            stepwise.patterns()
            at_once.add(batch)
        assert derived(stepwise) == derived(at_once)


def test_a_new_page_is_read_without_the_rest_of_its_site(monkeypatch):
    folded = []

    class Watched(Titles):
        @staticmethod
        def of(titles):
            folded.extend(titles)
            return Titles.of(titles)

    *pages, last = site("reel.example/film/{n}", "{name} - Reel", FILMS)
    with TemporaryDirectory() as folder, Miner({"film": FILMS[:5]}, folder) as miner:
        miner.add(pages)
        assert not miner.lookup(FILMS[-1])
        for module in (lessons, site_miner):
            monkeypatch.setattr(module, "Titles", Watched)
        miner.add([last])
        assert miner.lookup(FILMS[-1])
    assert set(folded) == {last[1]}


VERSIONS = st.builds(
    lambda path, title, version: Page(
        "a.example", f"a.example/{path}", f"http://a.example/{path}/", title, version
    ),
    st.integers(0, 30),
    st.sampled_from(["", "Up", "Us"]),
    st.integers(0, 2),
)


@given(st.lists(st.lists(VERSIONS, max_size=25), max_size=6))
def test_a_shelf_keeps_the_latest_of_each_page_and_knows_the_new_ones(batches):
    shelf, seen = Shelf(), []
    for batch in batches:
        shelf, pages, added = shelf.added(Listing.of(latest(batch)))
        assert {pages.addresses[row] for row in added} == {p.address for p in batch} - {
            p.address for p in seen
        }
        seen += batch
        assert pages.pages("a.example") == shelf.pages().pages("a.example") == latest(seen)


def test_headlines_have_no_template_but_their_frame():
    titles = headlines(150) + headlines(12, "why the {} - The Daily")
    unit = lessons.Unit("a.example/*", range(len(titles)))
    (lesson,) = lessons.study_unit(unit, titles, [True] * len(titles), {}, True).values()
    assert [list(map(str, template)) for template in lesson.templates] == [["{name} - the daily"]]


def test_names_as_long_as_sentences_are_mined_with_or_without_another_field():
    papers = headlines(120, "{}")
    for title in ("{name} | Papers", "{name} by {other} | Papers", "{other}: {name}"):
        assert mined(site("a.example/p/{n}", title, papers), {"paper": papers[:5]})["paper"] == set(papers)


def test_pages_that_change_no_evidence_make_no_new_generation(tmp_path):
    def generation(pages):
        with Miner({"film": FILMS[:5]}, tmp_path) as miner:
            miner.add(pages)
            miner.patterns()
            assert is_settled(miner._state)
            return miner._state.generations.current().manifest.number

    films = site("reel.example/film/{n}", "{name} - Reel", FILMS[:40])
    assert generation(films[:-1]) == 1
    assert generation(films[:5] + site("daily.example/{n}", "{name}", headlines(50))) == 1
    assert generation(films) == 2


@pytest.mark.parametrize(
    "title", ["{name}, {other} | P", "{name}. {other}", "{name}-{other}", "{name} in {other}"]
)
def test_long_names_are_cut_at_a_separator_that_sentences_have_too(title):
    papers = headlines(120, "{}")
    papers[::3] = [paper.replace(" ", " in ", 1) for paper in papers[::3]]
    assert mined(site("a.example/p/{n}", title, papers), {"paper": papers[:9]})["paper"] == set(papers)


@pytest.mark.parametrize("between", ["招聘", "，"])
def test_long_chinese_names_are_cut_from_the_next_field(between):
    chance, characters = random.Random(0), [chr(0x4E00 + n) for n in range(900)]
    firms, jobs = (["".join(chance.choices(characters, k=size)) for _ in range(120)] for size in (10, 4))
    pages = site("a.example/p/{n}", "{name}", map(between.join, zip(firms, jobs, strict=True)))
    assert mined(pages, {"firm": firms[:9]})["firm"] == set(firms)


@pytest.mark.parametrize("title", ["Review: {} - The Daily", "{} movie review and rating - The Daily"])
def test_a_template_that_few_titles_have_is_found_among_headlines(title):
    titles = headlines(950) + [title.format(film) for film in FILMS[:50]]
    assert mined(site("a.example/{n}", "{name}", titles), {"film": FILMS[:9]})["film"] == set(FILMS[:50])


def test_a_unit_that_loses_its_sections_takes_their_templates():
    titles = [f"{film} - Reel" for film in FILMS[:30]] + [f"Watch: {film}" for film in FILMS[30:60]]
    divided = lessons.Unit("a.example/*", range(60), [("a.example/#", 0, 30), ("a.example/x#", 30, 60)])
    plain, is_new = lessons.Unit("a.example/*", range(60)), [True] * 60
    earlier = lessons.study_unit(divided, titles, is_new, {}, True)
    assert lessons.study_unit(plain, titles, is_new, earlier, True) == lessons.study_unit(
        plain, titles, is_new, {}, True
    )


def test_a_run_that_dies_while_reporting_leaves_no_evidence_that_cannot_be_withdrawn(monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    pages = site("reel.example/film/{n}", "{name} - Reel", FILMS[:30])
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(pages)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(SiteTables, "acknowledge", die)
            miner.patterns()
        miner.add({"url": url, "status": 404} for url, _ in pages)
        assert not list(miner.entities())
