from playwright.sync_api import expect

from tests.web.running import EXAMPLES


def test_a_new_user_pastes_seeds_uploads_a_feed_and_gets_names(visit, tmp_path):
    tab = visit(tmp_path / "state")
    page = tab.open()
    expect(page.locator("h1")).to_have_text("Welcome to streamnem")
    page.get_by_label("Seeds", exact=True).fill((EXAMPLES / "zh" / "seeds.csv").read_text("utf-8"))
    tab.press("Add seeds")
    expect(page.get_by_text("Waiting for pages.")).to_be_visible()
    feed = tmp_path / "网页.jsonl"
    feed.write_bytes((EXAMPLES / "zh" / "feed.jsonl").read_bytes() + b"{broken\n")
    page.get_by_label("Feed files").set_input_files(feed)
    tab.press("Upload")
    expect(page.get_by_text("网页.jsonl: 392 pages stored, 1 record skipped.")).to_be_visible()
    expect(page.get_by_role("link", name="70 names")).to_have_count(3)
    tab.follow("Open the overview")
    expect(page.get_by_role("heading", name="Growth over time")).to_be_visible()
    expect(page.locator(".card", has_text="Skipped records")).to_contain_text("{broken")


def test_bad_seeds_and_a_bad_feed_get_a_reason_and_the_typing_is_kept(visit, tmp_path):
    tab = visit()
    page = tab.open("add")
    page.get_by_label("Seeds", exact=True).fill("Casablanca")
    tab.press("Add seeds")
    expect(page.get_by_role("alert")).to_contain_text("The seed list")
    expect(page.get_by_label("Seeds", exact=True)).to_have_value("Casablanca")
    (feed := tmp_path / "prices.csv").write_text("item,price\ntea,3\n")
    page.get_by_label("Feed files").set_input_files(feed)
    tab.press("Upload")
    expect(page.get_by_role("alert").nth(1)).to_contain_text("prices.csv")


def test_the_page_asks_for_the_token_and_uses_it_for_exports(visit, mined):
    tab = visit(mined, token="芝麻 open sesame")
    page = tab.page
    page.goto(f"{tab.url}/#/entities")
    page.get_by_label("Token").fill("guess")
    tab.press("Unlock")
    expect(page.get_by_role("alert")).to_have_text("That token is wrong.")
    page.get_by_label("Token").fill("芝麻 open sesame")
    tab.press("Unlock")
    expect(page.locator(".pager")).to_contain_text("of 210 names")
    page.reload()
    with page.expect_download() as saved:
        tab.press("Export")
    assert "Casablanca" in saved.value.path().read_text("utf-8")


def test_a_stopped_service_is_reported_and_the_view_stays(visit, mined):
    tab = visit(mined)
    page = tab.open("entity", name="Rocky")
    tab.process.terminate()
    expect(page.locator("#alarm")).to_contain_text("The service does not answer")
    tab.press("Reject")
    expect(page.locator("#toast")).to_contain_text("The service does not answer")
    expect(page.locator("h1")).to_have_text("Rocky")
