from playwright.sync_api import expect

from tests.web.running import run


def test_rejecting_a_pattern_of_a_real_crawl_withdraws_its_names(visit, shared, tmp_path):
    crawl = shared / "crawl" / "en"
    run("mine", crawl / "feed.jsonl.gz", "--seeds", crawl / "seeds-20a.csv", "--state", tmp_path / "state")
    tab = visit(tmp_path / "state")
    pattern = tab.ask("/patterns")["patterns"][0]["pattern"]
    own = tab.ask("/entities", pattern=pattern["id"], limit=1000)["entities"]
    name = next(e["name"] for e in own if len(e["supports"]) == 1 and not {"seed", "aliases"} & e.keys())
    size = tab.open().locator(".summary h2", has_text=pattern["class"]).locator("strong")
    before, page = int(size.inner_text().replace(",", "")), tab.page

    tab.follow("Patterns")
    page.locator(".pattern a").first.click()
    expect(page.locator("td.main > a").first).to_have_text(own[0]["name"])
    tab.press("Reject")
    expect(page.get_by_text("It supplies no names now.")).to_be_visible()

    tab.follow("Overview")
    assert int(size.inner_text().replace(",", "")) < before - pattern["decides"] / 2
    tab.open("entity", name=name, **{"class": pattern["class"]})
    expect(page.locator("main")).to_contain_text("the user rejected it")


def test_a_rejected_name_goes_and_undo_brings_it_back(visit, mined):
    tab = visit(mined)
    page = tab.open("entity", name="Rocky")
    tab.press("Reject")
    expect(page.locator("main")).to_contain_text("Why it is missing")
    page.reload()
    tab.press("Undo")
    expect(page.locator(".example mark").first).to_have_text("Rocky")
    tab.press("Accept")
    expect(page.locator("main")).to_contain_text("accepted by you")
    tab.follow("Feedback")
    expect(page.locator("td.main strong")).to_have_text(
        ["Accepted a name", "Rejected a name", "Loaded a seed file"]
    )
    expect(page.locator("tbody tr").nth(1)).to_contain_text("undone")


def test_the_review_queue_is_worked_from_the_keyboard(visit, mined):
    tab = visit(mined)
    page = tab.open("review")
    asked, asking = [], page.locator(".question .pattern a")

    def answer(key):
        asked.append(asking.get_attribute("href"))
        page.keyboard.press(key)
        expect(asking).not_to_have_attribute("href", asked[-1])

    def standing():
        edits = [entry["edit"] for entry in tab.ask("/feedback")["entries"][1:] if not entry["undone"]]
        return [(edit["action"], f"#/pattern?id={edit['targets'][0]}") for edit in edits]

    first = tab.ask("/review")["patterns"][0]["pattern"]["id"]
    for key in "asr":
        answer(key)
    assert asked[0].endswith(first)
    assert standing() == [("accept_pattern", asked[0]), ("reject_pattern", asked[2])]
    for earlier in reversed(asked[:3]):
        answer("u")
        expect(asking).to_have_attribute("href", earlier)
    page.keyboard.press("Control+a")
    tab.follow("Sites")
    expect(page.locator("h1")).to_have_text("Sites")
    page.keyboard.press("r")
    tab.settle()
    assert standing() == []


def test_a_rescoring_does_not_swap_the_question(visit, mined):
    tab = visit(mined)
    page = tab.open("review")
    question, left = (
        page.locator(".question .example").all_inner_texts(),
        page.locator(".keys p").inner_text(),
    )
    site = tab.ask("/review")["patterns"][0]["pattern"]["site"]
    tab.ask("/feedback", {"action": "accept_site", "targets": [site]})
    expect(page.locator(".keys p")).not_to_have_text(left)
    assert page.locator(".question .example").all_inner_texts() == question


def test_a_site_is_rejected_at_once_and_forgotten_only_after_a_question(visit, mined):
    tab = visit(mined)
    page = tab.open("sites", search="filmvault")
    tab.press("Reject")
    expect(page.locator("td[data-title=Names]")).to_have_text("0")
    page.locator("#toast").get_by_text("Undo").click()
    expect(page.locator("td[data-title=Names]")).to_have_text("22")
    tab.press("Forget")
    tab.press("Cancel")
    assert not tab.ask("/sites", search="filmvault")["sites"][0]["forgotten"]
    tab.press("Forget")
    tab.press("Forget it")
    expect(page.locator("tbody")).to_contain_text("forgotten")


def test_seeds_and_classes_are_added_and_removed(visit, mined):
    tab = visit(mined)
    page = tab.open("seeds")
    page.get_by_label("Class").fill("菜")
    page.get_by_label("Names").fill("麻婆豆腐\n\nEat, Pray, Cook\n")
    tab.press("Add seeds")
    dishes = page.locator(".card", has=page.locator(".class", has_text="菜"))
    expect(dishes.locator(".unmatched a")).to_have_text(["Eat, Pray, Cook", "麻婆豆腐"])
    tab.press("Remove 麻婆豆腐")
    expect(dishes.locator("li a")).to_have_text(["Eat, Pray, Cook"])
    dishes.get_by_text("Remove class").click()
    expect(dishes).to_have_count(0)
    assert list(tab.ask("/seeds")["seeds"]) == ["city", "film", "novel"]
