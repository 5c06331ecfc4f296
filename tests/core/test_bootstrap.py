"""What the rescorer accepts, and what it must not."""

from unittest.mock import Mock

import pytest

import streamnem
from streamnem import Miner
from tests.core.crawl import mined, names, site

FILMS, BOOKS, SHOWS = names("film", 0, 400), names("book", 0, 200), names("show", 0, 200)


def films_on(host, start, stop):
    return site(host + ".example/film/{n}", "{name} - " + host.title(), FILMS[start:stop])


CHAIN = films_on("first", 0, 60) + films_on("second", 30, 90) + films_on("third", 60, 120)


def test_mined_names_lead_to_sites_that_hold_no_seed():
    rounds = {entity.name: entity.round for entity in streamnem.mine(CHAIN, {"film": FILMS[:5]})}
    assert [rounds[FILMS[at]] for at in (10, 70, 110)] == [1, 2, 3]
    assert len(rounds) == 120


@pytest.mark.parametrize(
    ("settings", "found"), [({"rounds": 1}, 60), ({"rounds": 2}, 90), ({"growth": 1.6}, 90)]
)
def test_rounds_stop_at_their_limit_or_when_growth_falls_below_eta(settings, found):
    assert mined(CHAIN, {"film": FILMS[:5]}, **settings)["film"] == set(FILMS[:found])


def test_a_pattern_that_falls_in_the_last_round_takes_with_it_what_it_vouched_for():
    books = names("book", 0, 90)
    pages = site("mixed.example/item/{n}", "{name} - Mixed", FILMS[:3] + FILMS[20:50] + books[20:])
    pages += site("shelf.example/book/{n}", "{name} - Shelf", books) + films_on("second", 20, 80)
    seeds = {"film": FILMS[:20], "book": books[:20]}
    assert FILMS[30] in mined(pages, seeds, rounds=1)["film"]
    assert mined(pages, seeds, rounds=2)["film"] == set()


def test_new_names_of_accepted_patterns_need_one_bootstrap(monkeypatch):
    from streamnem.drivers import scoring

    # The small site is reported only once two of the new names are watched.
    pages = films_on("first", 0, 90)
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(pages[:60] + films_on("small", 70, 90))
        list(miner.entities())
        monkeypatch.setattr(scoring, "rescore", rescore := Mock(wraps=scoring.rescore))
        miner.add(pages[60:])
        assert len(miner.lookup(FILMS[80])[0].supports) == 2
    assert rescore.call_count == 1


def test_round_k_promotes_the_top_kth(tmp_path):
    from streamnem.tables.state import open_state

    # With windows, just the promoted names are watched.
    with Miner({"film": FILMS[:5]}, tmp_path, rounds=3, contexts="windows", aliases=False) as miner:
        miner.add(CHAIN)
        list(miner.entities())
    with open_state(tmp_path) as state:
        # All 60 names of round 1, and half of the 30 that round 2 added. Eight bytes a hash.
        assert len(state.generations.current().watch.hashes) == 8 * (60 + 15)


def test_every_name_has_a_chain_back_to_a_seed():
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(CHAIN)
        (membership,) = miner.explain(FILMS[110]).memberships
    assert [link.pattern.site for link in membership.chain] == [
        "third.example",
        "second.example",
        "first.example",
    ]
    assert {voucher.name for voucher in membership.chain[-1].pattern.vouchers} == set(FILMS[:5])


def test_homonyms_do_not_pull_in_another_kind_of_site():
    pages = films_on("reel", 0, 200) + site(
        "shelf.example/book/{n}", "{name} | Shelf", BOOKS + FILMS[100:124]
    )
    assert mined(pages, {"film": FILMS[:20]})["film"] == set(FILMS[:200])


def test_a_few_seeds_that_are_homonyms_do_not_either():
    pages = films_on("reel", 0, 200) + site("shelf.example/book/{n}", "{name} | Shelf", BOOKS + FILMS[:3])
    assert mined(pages, {"film": FILMS[:20]})["film"] == set(FILMS[:200])


def test_a_small_site_that_shares_only_famous_seeds_falls_with_all_it_vouched_for():
    pages = films_on("reel", 0, 300) + films_on("cine", 0, 250)
    pages += site("shelf.example/book/{n}", "{name} | Shelf", BOOKS[:80] + FILMS[:3])
    pages += site("tome.example/book/{n}", "{name} | Tome", BOOKS[40:])
    assert mined(pages, {"film": FILMS[:20]})["film"] == set(FILMS[:300])


def test_a_site_that_shares_nothing_is_mined_for_seeds_of_its_own():
    pages = films_on("reel", 0, 300) + films_on("cine", 0, 250) + films_on("rare", 320, 400)
    assert FILMS[399] in mined(pages, {"film": FILMS[:17] + FILMS[320:323]})["film"]


def test_three_seeds_of_its_own_are_enough_for_a_site():
    pages = films_on("reel", 0, 200) + films_on("cine", 200, 400)
    assert mined(pages, {"film": FILMS[:17] + FILMS[200:203]})["film"] == set(FILMS)


def test_headlines_that_begin_with_a_seed_are_no_template():
    pages = site("news.example/story/{slug}", "{name}", names("story", 0, 100))
    pages += site("news.example/story/{n}", "{name}'s plan: {other}", FILMS[:2] + SHOWS[:4])
    assert mined(pages, {"film": FILMS[:20]})["film"] == set()


def test_a_site_that_widens_a_pattern_takes_nothing_from_those_it_vouched_for():
    pages = site("a.example/x/{slug}", "{name} - Drama - Films", FILMS[:100])
    pages += site("a.example/x/{slug}", "{name} - {other} - Films", FILMS[100:300])
    pages += site("b.example/x/{n}", "{name} | B", FILMS[:4] + FILMS[200:300])
    pages += site("c.example/x/{n}", "{name} | C", FILMS[20:60] + FILMS[340:])
    assert mined(pages, {"film": FILMS[:4] + BOOKS[:16]})["film"] == {*FILMS[:300], *FILMS[340:]}


def test_seeds_that_two_classes_share_do_not_make_a_pattern_mixed():
    found = mined(films_on("reel", 0, 100), {"film": FILMS[:20], "book": FILMS[:3] + BOOKS[:2]})
    assert found == {"film": set(FILMS[:100]), "book": set()}


def test_a_word_inside_half_the_names_of_another_site_is_no_separator():
    books = [f"{book} of {film}" for book, film in zip(BOOKS[:45], FILMS, strict=False)] + BOOKS[45:100]
    pages = films_on("reel", 0, 60) + site("shelf.example/book/{n}", "{name} | Shelf", books)
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(pages)
        assert {p.site for p in miner.patterns() if p.verdict == "accepted"} == {"reel.example"}


def test_a_name_does_not_vouch_for_the_site_that_it_came_from():
    tags = site("reel.example/tag/{slug}", "Tag: {name}", FILMS[20:40] + SHOWS[:20])
    assert mined(films_on("reel", 0, 60) + tags, {"film": FILMS[:5]})["film"] == set(FILMS[:60])


def test_two_wrong_seeds_change_nothing():
    pages = films_on("reel", 0, 100) + site("shelf.example/book/{n}", "{name} | Shelf", BOOKS)
    found = mined(pages, {"film": FILMS[:18] + BOOKS[18:20], "book": BOOKS[:18] + FILMS[18:20]})
    assert found == {"film": set(FILMS[:100]), "book": set(BOOKS)}


def test_a_name_has_a_score_in_each_of_its_classes():
    pages = films_on("reel", 0, 60) + films_on("cine", 0, 60)
    pages += site("shelf.example/book/{n}", "{name} | Shelf", [*BOOKS[:60], FILMS[30]])
    with Miner({"film": FILMS[:5], "book": BOOKS[:5]}) as miner:
        miner.add(pages)
        scores = {entity.label: entity.score for entity in miner.lookup(FILMS[30])}
    assert scores["film"] > scores["book"] > 0


def test_one_template_for_two_classes_supplies_neither():
    pages = films_on("reel", 0, 60) + site("shelf.example/book/{n}", "{name} | Shelf", BOOKS[:60])
    pages += site("all.example/item/{n}", "{name} - Everything", FILMS[:100] + BOOKS[:100] + SHOWS)
    found = mined(pages, {"film": FILMS[:10], "book": BOOKS[:10]})
    assert found == {"film": set(FILMS[:60]), "book": set(BOOKS[:60])}


def test_an_encyclopedia_supplies_only_what_it_marks_as_the_class():
    marked = [f"{name} (film)" for name in FILMS[:4] + FILMS[100:130]]
    pages = site("know.example/wiki/{slug}", "{name} - Know", FILMS[4:60] + SHOWS + marked)
    assert mined(pages, {"film": FILMS[:6]})["film"] == {*FILMS[:4], *FILMS[100:130]}
    assert mined(pages, {"book": FILMS[:3] + BOOKS[:17]})["book"] == set()


@pytest.mark.parametrize("seeds", [{"film": FILMS[:10]}, {"film": FILMS[:10], "show": SHOWS[:10]}])
def test_kinds_under_one_url_pattern_are_told_apart_by_the_title(seeds):
    pages = site("tv.example/v/{slug}", "{name}_电影_看吧", FILMS[:60])
    pages += site("tv.example/v/{slug}", "{name}_综艺_看吧", SHOWS[:60])
    assert mined(pages, seeds)["film"] == set(FILMS[:60])


def test_sections_with_one_template_are_told_apart_by_the_url():
    pages = site("all.example/film/{slug}", "{name} - All", FILMS[:30])
    for section in ("book", "show", "game", "song", "town", "dish"):
        pages += site(f"all.example/{section}/{{slug}}", "{name} - All", names(section, 0, 30))
    assert mined(pages, {"film": FILMS[:8]})["film"] == set(FILMS[:30])


def test_one_page_may_hold_two_entities():
    singers = names("other", 0, 15)
    pages = site("tunes.example/song/{n}", "{name} by {other} - Tunes", SHOWS[:60])
    assert mined(pages, {"song": SHOWS[:5], "star": singers[:5]}) == {
        "song": set(SHOWS[:60]),
        "star": set(singers),
    }


def test_more_sites_and_a_url_that_agrees_rank_higher():
    pages = site("reel.example/film/{slug}", "{name} - Reel", FILMS[:60]) + films_on("cine", 0, 30)
    pages.append(("https://reel.example/film/forgetting-sarah", "Forgetting Sar - Reel"))
    scores = {entity.name: entity.score for entity in streamnem.mine(pages, {"film": FILMS[:5]})}
    assert scores[FILMS[20]] > scores[FILMS[40]] > scores["Forgetting Sar"]


@pytest.mark.parametrize(
    ("one", "other", "linked"),
    [
        ("New Year's Project", "New Years Project", True),
        ("霸王别姬", "霸王別姬", True),
        ("The C Programming Language", "The C++ Programming Language", False),
        ("Version 1.5", "Version 15", False),
    ],
)
def test_spelling_variants_are_kept_linked_and_support_each_other(one, other, linked):
    pages = site("a.example/f/{n}", "{name} - A", [*FILMS[:30], one, "Alone"])
    pages += site("b.example/f/{n}", "{name} - B", [*FILMS[:30], other])
    found = {entity.name: entity for entity in streamnem.mine(pages, {"film": FILMS[:5]})}
    assert (found[one].aliases, found[other].aliases) == (((other,), (one,)) if linked else ((), ()))
    assert (found[one].score > found["Alone"].score) == linked


def test_rejecting_a_pattern_withdraws_all_that_rested_on_it():
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(CHAIN)
        miner.reject(next(p for p in miner.patterns() if p.site == "second.example"))
        assert {entity.name for entity in miner.entities()} == set(FILMS[:60])


def test_a_rejection_holds_when_new_pages_change_the_template():
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(films_on("first", 0, 60) + site("b.example/f/{n}", "{name} - Film - B", FILMS[30:90]))
        rejected = next(p for p in miner.patterns() if p.site == "b.example")
        miner.reject(rejected)
        miner.add(site("b.example/f/{n}", "{name} | Cinema | B", FILMS[30:90]))
        assert rejected.id not in {pattern.id for pattern in miner.patterns()}
        assert {entity.name for entity in miner.entities()} == set(FILMS[:60])


def test_rejected_names_count_against_their_pattern():
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(films_on("first", 0, 60))
        (before,) = miner.patterns()
        miner.reject(*miner.lookup(FILMS[10]))
        (after,) = miner.patterns()
        assert (after.verdict, len(list(miner.entities()))) == ("accepted", 59)
        assert after.score < before.score
        for entity in [entity for entity in miner.entities() if not entity.seed][:15]:
            miner.reject(entity)
        assert [pattern.verdict for pattern in miner.patterns()] == ["rejected"]


def test_the_ablations_switch_their_part_off():
    pages = films_on("reel", 0, 60) + site("reel.example/tag/{n}", "{name} - Reel", SHOWS[:30])
    assert mined(pages, {"film": FILMS[:5]})["film"] == set(FILMS[:60])
    assert mined(pages, {"film": FILMS[:5]}, url_patterns="none")["film"] == {*FILMS[:60], *SHOWS[:30]}

    homonyms = films_on("reel", 0, 60) + site("b.example/b/{n}", "{name} | B", BOOKS + FILMS[30:33])
    assert BOOKS[0] in mined(homonyms, {"film": FILMS[:5]}, balance=1)["film"]

    mixed = site("all.example/item/{n}", "{name} - Everything", FILMS[:50] + BOOKS[:50])
    assert BOOKS[20] in mined(mixed, {"film": FILMS[:10], "book": BOOKS[:5]}, balance=0)["film"]
