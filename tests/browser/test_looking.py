import csv

import pytest
from playwright.sync_api import expect

from tests.web.running import film, mine_example, run

NAMES = "td.main > a"


def test_the_overview_shows_each_class_and_its_growth(visit):
    page = visit().open()
    expect(page.locator(".summary h2")).to_have_text(["city70", "film70", "novel70"])
    expect(page.locator(".figures")).to_contain_text("Pages392")
    expect(page.locator("#pulse")).to_have_text("Settled")
    expect(page.locator(".chart polyline")).to_have_count(3)


def test_paging_goes_through_every_name_once_and_back_keeps_the_place(visit):
    tab = visit()
    page, seen = tab.open("entities", **{"class": "film"}), []
    seen += page.locator(NAMES).all_inner_texts()
    tab.press("Next")
    expect(page.locator(".pager")).to_contain_text("51–70 of 70 names")
    seen += page.locator(NAMES).all_inner_texts()
    assert seen == [entity["name"] for entity in tab.ask("/entities", **{"class": "film"})["entities"]]
    tab.follow(seen[-1])
    expect(page.locator("h1")).to_have_text(seen[-1])
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("51–70")
    tab.press("Previous")
    expect(page.locator(".pager")).to_contain_text("1–50 of 70")


def test_an_export_takes_what_the_search_shows(visit):
    tab = visit()
    page = tab.open("entities")
    page.get_by_label("Search names").press_sequentially("godf")
    expect(page.locator(NAMES)).to_have_text(["The Godfather"])
    with page.expect_download() as saved:
        tab.press("Export")
    assert saved.value.suggested_filename == "entities.csv"
    with saved.value.path().open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["The Godfather"]
    page.reload()
    expect(page.get_by_label("Search names")).to_have_value("godf")


def test_a_name_of_the_third_round_leads_back_to_the_seeds(visit):
    tab = visit()
    name = next(e["name"] for e in tab.ask("/entities", limit=1000)["entities"] if e["round"] == 3)
    page = tab.open("entity", name=name)
    expect(page.locator(".example mark").first).to_have_text(name)
    expect(page.locator(".chain .via .hint")).to_have_text([f"found in round {n} by" for n in (3, 2, 1)])
    expect(page.locator(".chain .root")).to_contain_text("seeds")


def test_a_pattern_shows_its_matches_and_its_two_scores(visit):
    tab = visit()
    pattern = next(p["pattern"] for p in tab.ask("/patterns")["patterns"] if p["pattern"]["round"] == 2)
    page = tab.open("patterns", site=pattern["site"])
    page.locator(".pattern a").click()
    expect(page.locator(".example p")).to_have_text([example["title"] for example in pattern["examples"]])
    expect(page.locator(".figures .meter")).to_have_text(
        [f"{pattern[score]:.2f}" for score in ("score", "inter", "intra")]
    )
    expect(page.locator(NAMES)).to_have_count(pattern["names"])


def test_a_search_that_finds_nothing_offers_the_reason(visit):
    tab = visit()
    page = tab.open("entities", search="Zardoz")
    tab.follow("Why is “Zardoz” missing?")
    expect(page.locator("main")).to_contain_text("No title holds it, of all 392 pages")


@pytest.mark.parametrize(
    ("view", "parameters", "message"),
    [
        ("pattern", {"id": "0000"}, "There is no pattern '0000'"),
        ("entities", {"class": "poem"}, "There is no class 'poem'"),
        ("entity", {}, "name"),
    ],
)
def test_a_stale_address_gets_the_service_s_reason(visit, view, parameters, message):
    expect(visit().open(view, **parameters).locator("main").get_by_role("alert")).to_contain_text(message)


def test_markup_in_a_title_stays_text_and_the_mark_counts_code_points(visit, mined):
    tab, name = visit(mined), "🎬𠮷 <img src=x onerror=alert(1)> & Co"
    page = tab.open("entities", search="onerror")
    tab.ask("/pages", film(name))
    tab.follow(name)  # It arrives without a reload.
    expect(page.locator(".example mark")).to_have_text(name)
    expect(page.locator(".example p")).to_have_text(f"{name} (1995) - Reelbase")
    assert page.locator("main img").count() == 0


def test_only_web_addresses_become_links(visit):
    tags = (
        visit()
        .open()
        .evaluate(
            """async (urls) => {
            const { pageLink } = await import("./parts/places.js");
            return urls.map((url) => pageLink(url).tagName);
        }""",
            [
                "https://a.example/",
                "HTTP://a.example/",
                "javascript:alert(1)//http://",
                " data:text/html,x",
                "//a",
            ],
        )
    )
    assert tags == ["A", "A", "SPAN", "SPAN", "SPAN"]


def test_every_view_fits_a_phone_with_chinese_data(visit, tmp_path):
    tab = visit(mine_example(tmp_path, "zh"), viewport={"width": 340, "height": 700}, color_scheme="dark")
    tab.ask("/feedback", {"action": "add_seed", "class": "long" * 20, "targets": ["Unbroken" * 20]})
    tab.settle()
    page = tab.open("entity", name="红楼梦")
    expect(page.locator(".example mark").first).to_have_text("红楼梦")
    views = {link.get_attribute("href")[2:]: {} for link in page.locator("nav a").all()}
    views |= {
        "entity": {"name": "红楼梦"},
        "pattern": {"id": tab.ask("/patterns")["patterns"][0]["pattern"]["id"]},
    }
    for view, parameters in views.items():
        tab.open(view, **parameters)
        assert page.evaluate("document.documentElement.scrollWidth") == 340, view
        assert page.locator("main").get_by_role("alert").count() == 0, view


def test_an_entity_s_facts_lead_through_the_concept_graph(visit, mined, tmp_path, english_model):
    text = tmp_path / "text.txt"
    text.write_text("Michael Curtiz directed Casablanca.\nMichael Curtiz married Bess Meredyth.\n")
    run("facts", "extract", text, "--state", mined)
    page = visit(mined).open("entity", name="Casablanca")
    expect(page.locator(".fact blockquote")).to_have_text("Michael Curtiz directed Casablanca.")
    page.locator(".graph").get_by_text("Michael Curtiz").click()
    expect(page.locator(".graph .centre")).to_have_text("Michael Curtiz")
    expect(page.locator(".graph .objects")).to_contain_text("marriedBess Meredyth")


def test_mentions_are_marked_in_pasted_text(visit):
    tab = visit()
    page = tab.open("mentions")
    page.get_by_label("Text").fill("🎬 We watched the film The Godfather at the cinema.")
    tab.press("Find mentions")
    expect(page.locator(".passage mark")).to_have_text("The Godfather")
