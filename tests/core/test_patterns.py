"""What a site miner makes of URLs and titles."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import streamnem
from streamnem.core.examples import example_of
from streamnem.core.pages import latest
from streamnem.core.settings import Settings
from streamnem.core.sites.lessons import study_unit
from streamnem.core.sites.listing import Listing
from streamnem.core.sites.site_miner import template_evidence
from streamnem.core.sites.url_patterns import home_patterns
from streamnem.core.sites.url_slots import url_regex
from streamnem.core.sites.windows import segment, window_patterns
from streamnem.core.urls import locate
from streamnem.feeds import Rejects, read_records
from tests.core.crawl import mined, names, site

FILMS = names("film", 0, 40)
SEEDS = {"film": FILMS[:5]}
CHINESE = [a + b + c for a in "春夏秋冬" for b in "山海江湖" for c in ("传奇", "往事")]


def units(pages):
    places = sorted(locate(url) for url, _ in pages)
    return list(home_patterns(places[0][0], [address for _, address in places], Settings().url_frequency))


@pytest.mark.parametrize(
    ("url", "pattern", "regex"),
    [
        ("reel.example/film/{n}", "reel.example/film/*", r"reel\.example/film/\d+(?:\?.*)?"),
        ("reel.example/film/{n}.html", "reel.example/film/*", r"reel\.example/film/\d+\.html(?:\?.*)?"),
        (
            "reel.example/film/{n}/{slug}",
            "reel.example/film/*/*",
            r"reel\.example/film/\d+/[a-z\d-]+(?:\?.*)?",
        ),
        ("reel.example/#!/film/{n}", "reel.example/film/*", r"reel\.example/film/\d+(?:\?.*)?"),
        ("reel.example/view.php?id={n}&lang=en", "reel.example/view.php?id=*", None),
        ("{slug}.reel.example/", "*.reel.example", None),
    ],
)
def test_the_id_is_the_slot_wherever_it_stands(url, pattern, regex):
    pages = site(url, "{name} - Reel", FILMS)
    (unit,) = units(pages)
    addresses = [locate(url)[1] for url, _ in pages]
    fitted = url_regex(unit.url, addresses)
    assert (unit.url, fitted) == (pattern, regex or fitted)
    assert all(re.fullmatch(fitted, address) for address in addresses)
    assert not re.fullmatch(fitted, "reel.example/about/us/today/x")
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_each_page_has_one_home_and_rare_urls_have_none():
    pages = site("a.example/film/{n}", "{name}", FILMS) + site("a.example/book/{n}", "{name}", FILMS)
    found = units([*pages, ("https://a.example/about", "About")])
    assert {unit.url: len(unit.rows) for unit in found} == {"a.example/book/*": 40, "a.example/film/*": 40}


@pytest.mark.parametrize(
    "title",
    [
        "{name}",
        "Reel | {name}",
        "Watch {name} online ({n}) - Reel",
        "{name} by {other} - Reel",
        "{other} - {name} - Reel",
        "{name} - {other} - Cinema - Reel",
        "{n}. {name} ({other})",
        "{name} Stats, News - {other} - Reel",
        "{name} Job in {other}, CA | Reel",
    ],
)
def test_the_name_is_found_in_any_field_of_the_title(title):
    assert mined(site("reel.example/f/{n}", title, FILMS), SEEDS)["film"] == set(FILMS)


@pytest.mark.parametrize(
    "title",
    [
        "《{name}》第{n}集_光影网",
        "电影{name}在线观看",
        "{name}往期全集{name}下载",
        "【{name}】_新片{name}_光影",
    ],
)
def test_chinese_needs_no_spaces(title):
    assert mined(site("ying.example/f/{n}", title, CHINESE), {"film": CHINESE[::7]})["film"] == set(CHINESE)


def test_a_separator_inside_a_name_stays():
    books = [*FILMS, "Death by Chocolate"]
    assert mined(site("a.example/b/{n}", "{name} by {other}", books), SEEDS)["film"] == set(books)
    films = [*FILMS, "Mission: Impossible - Fallout"]
    assert mined(site("a.example/f/{n}", "{name} - Reel", films), SEEDS)["film"] == set(films)


def test_a_word_that_every_name_ends_in_may_be_part_of_it():
    schools = [f"{name} University" for name in FILMS]
    found = mined(site("a.example/u/{n}", "{name} - Campus Guide", schools), {"school": schools[:5]})
    assert found["school"] == set(schools)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("2010 {}", "{name} - {other} - Cars"),
        ("{} University", "Colleges | {other} | {name}"),
        ("{} Inc.", "{name} Stock"),
    ],
)
def test_a_word_that_all_names_share_may_stand_beside_another_field(name, title):
    listed = [name.format(own) for own in FILMS[:-4]] + [name.format(own).rstrip(".") for own in FILMS[-4:]]
    assert mined(site("a.example/u/{n}", title, listed), {"any": listed[:5]})["any"] == set(listed)


@pytest.mark.parametrize(
    "decorations",
    [
        ["", "", "", " (2001)"],
        [" Review", " Specs and Prices"],
        [" 7 Votes", " 42 Votes", " 130 Votes"],
        ["", " (Live)"],
    ],
)
def test_decorations_that_the_seeds_lack_are_stripped(decorations):
    decorated = [name + decorations[at % len(decorations)] for at, name in enumerate(FILMS)]
    assert mined(site("a.example/f/{n}", "{name} - Reel", decorated), {"film": FILMS[:3]})["film"] == set(
        FILMS
    )


def test_a_decoration_that_a_seed_has_is_kept():
    cars = [name + " (Import)" * (at % 3 == 0) for at, name in enumerate(FILMS)]
    assert mined(site("a.example/c/{n}", "{name} - Cars", cars), {"car": cars[:5]})["car"] == set(cars)


@pytest.mark.parametrize(
    "url", ["a.example/{kind}-{{slug}}.html", "a.example/?page={kind}&id={{slug}}&sid={{n}}"]
)
def test_a_kind_in_a_slug_or_a_query_makes_a_section(url):
    pages = site(url.format(kind="movie"), "{name} - Reel", FILMS)
    pages += site(url.format(kind="actor"), "{name} - Reel", names("actor", 0, 40))
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_odd_names_are_names_like_any_other():
    odd = ["1917", "Up", "M", "C++", "(500) Days of Summer", "8½", "WALL·E", "Straße", ".*", "$1 [a-z]"]
    pages = site("a.example/f/{n}", "ﬁlm: {name} - Reel", FILMS + odd)
    assert mined(pages, {"film": [*FILMS[:4], ".*", "8½"]})["film"] == {*FILMS, *odd}


def test_a_name_is_shown_in_its_commonest_spelling():
    pages = []
    for host, spelling in zip("abc", ["IPHONE", "iPhone", "iPhone"], strict=True):
        pages += site(host + ".example/p/{n}", "{name} - Shop", [*FILMS, spelling])
    assert mined(pages, SEEDS)["film"] == {*FILMS, "iPhone"}


def test_a_title_on_many_urls_is_no_entity():
    pages = site("a.example/f/{n}", "{name} - Reel", FILMS + ["Page not found"] * 4)
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_pages_of_one_film_that_share_its_title_are_no_boilerplate():
    pages = site("a.example/f/{n}", "{name} - Reel", FILMS + ["Page not found"] * 4)
    pages += [(f"{pages[9][0]}?page={n}", pages[9][1]) for n in range(2, 9)]
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_titles_that_repeat_are_no_boilerplate_where_many_do():
    episodes = [name for at, name in enumerate(FILMS) for _ in range(1 + 8 // (1 + at // 3))]
    assert mined(site("a.example/v/{n}", "{name} - Reel", episodes), SEEDS)["film"] == set(FILMS)


def test_an_index_page_is_no_entity():
    pages = site("a.example/film/{slug}", "{name} - Reel", FILMS)
    pages += [
        (f"https://a.example/film/{page}", f"{page} films - Reel") for page in ("", "index.html", "all")
    ]
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_stray_punctuation_is_no_part_of_a_name():
    assert mined(site("a.example/f/{n}", "{name} - Reel", [*FILMS, "Up;"]), SEEDS)["film"] == {*FILMS, "Up"}


def test_a_title_that_the_site_cut_short_gives_no_name():
    pages = site("a.example/f/{n}", "{name} - Reel", [*FILMS, "The Assassination of Jes…"])
    assert mined(pages, SEEDS)["film"] == set(FILMS)


@pytest.mark.parametrize(
    ("url", "title"),
    [
        ("a.example/film/{n}/cast", "{name} Cast - Reel"),
        ("a.example/film/{n}?tab=cast", "{name} - Cast - Reel"),
    ],
)
def test_a_sub_page_gives_the_same_name(url, title):
    pages = site("a.example/film/{n}", "{name} - Reel", FILMS) + site(url, title, FILMS[:15])
    assert mined(pages, SEEDS)["film"] == set(FILMS)


def test_a_sequel_is_not_a_sub_page():
    films = FILMS + [f"{name} 2" for name in FILMS[:15]]
    assert mined(site("a.example/f/{n}", "{name} - Reel", films), SEEDS)["film"] == set(films)


def test_genres_in_the_url_do_not_split_one_kind_of_thing():
    games, pages = names("game", 0, 96), []
    for at, genre in enumerate(["action", "board", "card", "dice", "escape", "farm", "golf", "horror"]):
        pages += site(f"a.example/{genre}/{{slug}}", "Play {name} - Arcade", games[at * 12 : at * 12 + 12])
    assert mined(pages, {"game": games[::12]})["game"] == set(games)


def test_published_windows_are_cut_at_words():
    title = "流浪地球在线观看 - 光影网"
    assert (0, 2) in segment(title)
    assert window_patterns([title], ("浪地",)) == {}
    assert "{name}在线观看*" in map(str, window_patterns([title], ("流浪地球",)))


def test_an_example_marks_the_name_although_folding_changes_lengths():
    assert (
        example_of("", "ﬁlm ½: Straße - Reel", len("film 1⁄2: "), len("film 1⁄2: strasse")).name == "Straße"
    )


PIECES = st.sampled_from([*"ab0 -_(》é影ß½.", " - ", "Reel", "\u0301", "\U0010ffff", "ﷺ"])


@given(st.lists(st.lists(PIECES, max_size=6).map("".join), min_size=10, max_size=30), st.data())
def test_any_titles_give_readings_that_lie_inside_them(middles, data):
    left, right = (data.draw(st.lists(PIECES, max_size=3).map("".join)) for _ in "lr")
    records = [(f"https://a.example/p/{n}", left + middle + right) for n, middle in enumerate(middles)]
    pages = Listing.of(latest(page for batch in read_records(records, Rejects()) for page in batch))
    for unit in home_patterns("a.example", pages.addresses, 10):
        own = pages.only(unit.rows)
        lessons = study_unit(unit, own.titles, [True] * len(own), {}, True)
        templates = [(scope, template) for scope in unit.scopes for template in lessons[scope[0]].templates]
        for candidate in template_evidence("a.example", own, templates, Settings())[0].candidates:
            for row, _, start, end, _ in candidate.readings.tolist():
                assert example_of("", own.titles[row], start, end).name.strip()


def test_the_longest_titles_and_urls_are_mined():
    pages = site("a.example/" + "a/" * 3000 + "{n}", "{name} - " + "a - " * 450 + "Reel", FILMS)
    assert {entity.name for entity in streamnem.mine(pages, SEEDS)} == set(FILMS)


def test_court_cases_are_whole_names_though_each_has_two_parties():
    cases = list(map(" v. ".join, zip(names("party", 0, 60), names("party", 60, 120), strict=True)))
    pages = site("law.example/case/{n}", "{name} ({n}) - Law", cases)
    assert mined(pages, {"case": cases[:5]})["case"] == set(cases)
