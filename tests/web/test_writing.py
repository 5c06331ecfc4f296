import asyncio
import gzip
import json
import multiprocessing
from urllib.request import urlopen

import pytest

from streamnem.drivers import serve
from streamnem.errors import StreamnemError
from tests.web.running import EXAMPLES, film, mine_example, run, serve_process


async def download(client):
    async with client.session.get("/export") as response:
        return await response.read()


async def test_a_new_page_is_provisional_until_a_rescoring_confirms_it(client):
    await client.post("/pages", film("Heat"))
    [before] = (await client.get("/lookup", name="Heat"))["entities"]
    waiting = await client.get("/status")
    await client.settled()
    [after] = (await client.get("/lookup", name="Heat"))["entities"]

    assert (before["class"], before["provisional"]) == ("film", True)
    assert (waiting["lag"], waiting["settled"]) == (1, False)
    assert "provisional" not in after
    assert not list(client.miner.state.provisional)


async def test_the_timer_rescores_unasked(start):
    client = await start(interval=0.01)
    await client.post("/pages", film("Heat"))
    async with asyncio.timeout(60):
        while not (await client.get("/status"))["settled"]:
            await asyncio.sleep(0.01)
    assert b'"Heat"' in await download(client)


async def test_bad_records_are_reported_and_kept_and_the_rest_is_stored(client):
    lines = [json.dumps(film("Heat")), "{broken", json.dumps({"url": "javascript:alert(1)", "title": "x"})]

    receipt = await client.post("/pages", "\n".join(lines))
    refusal = await client.post("/pages", "Heat", 400)

    assert receipt["accepted"] == 1
    assert [record["line"] for record in receipt["records"]] == [2, 3]
    assert "No record is usable" in refusal["error"]
    assert len((await client.get("/rejected"))["records"]) == 3


async def test_a_miner_that_is_behind_pushes_back_and_recovers(start, monkeypatch):
    def full_disk(*_, **__):
        raise StreamnemError("The disk is full.")

    client = await start(max_lag=2)
    monkeypatch.setattr(serve, "RETRY_SECONDS", 0.01)
    with monkeypatch.context() as broken:
        broken.setattr(serve, "settle", full_disk)
        await client.post("/pages", [film("Heat"), film("Ronin", 2)])
        async with client.session.post("/pages", json=film("Speed", 3)) as response:
            assert (response.status, response.headers["Retry-After"]) == (429, "1")
        status = await client.get("/status", wait=0.2)
        assert not status["settled"]
        assert "The disk is full" in status["problem"]

    assert (await client.settled())["problem"] == ""
    assert await client.names(search="Speed") == []
    await client.post("/pages", film("Speed", 3))


async def test_pasted_seeds_and_an_uploaded_feed_give_what_batch_mining_gives(start, tmp_path):
    client = await start(None)
    assert await client.names() == []

    receipt = await client.post("/feeds", gzip.compress((EXAMPLES / "zh/feed.jsonl").read_bytes()))
    await client.post("/seeds", (EXAMPLES / "zh/seeds.csv").read_text().encode("gb18030"))
    await client.settled()

    batch = run("entities", "--state", mine_example(tmp_path / "batch", "zh"), "--format", "jsonl")
    assert receipt == {"accepted": 392, "rejected": {}, "records": []}
    assert await download(client) == batch.stdout_bytes != b""


async def test_an_upload_may_be_csv_and_a_failure_names_the_users_file(client):
    table = "Where;Heading\nhttps://www.reelbase.example/film/1;Heat (1995) - Reelbase\n"

    refusal = await client.post("/feeds", table, 400, name="crawl.csv")
    receipt = await client.post("/feeds", table, url_column="Where", title_column="Heading")

    assert refusal["error"].startswith("crawl.csv")
    assert receipt["accepted"] == 1


async def test_rejecting_a_pattern_withdraws_its_names_and_undo_restores_the_result(client):
    before = await download(client)
    [judged] = (await client.get("/patterns", site="filmvault.example"))["patterns"]
    own = (await client.get("/entities", pattern=judged["pattern"]["id"]))["entities"]
    only_there = {entity["name"] for entity in own if len(entity["supports"]) == 1}

    await client.feedback("reject_pattern", judged["pattern"]["id"])
    assert only_there
    assert not only_there & set(await client.names())
    [cause, *_] = (await client.get("/explain", name=min(only_there)))["missing"]
    assert "the user rejected it" in cause["text"]

    await client.feedback("undo")
    assert await download(client) == before


async def test_live_matching_heeds_feedback(client):
    await client.feedback("reject_name", "Heat")
    await client.post("/pages", [film("Heat"), film("Ronin", 2)])
    assert await client.names(prefix="Heat") == []
    assert await client.names(prefix="Ronin") == ["Ronin"]


async def test_a_forgotten_site_stays_out_and_cannot_be_undone(client):
    pages = (await client.settled())["pages"]
    await client.feedback("forget_site", "https://www.reelbase.example/film/")
    await client.post("/pages", film("Heat"))

    assert await client.names(prefix="Heat") == []
    assert (await client.settled())["pages"] == pages - 37
    assert "cannot be undone" in (await client.post("/feedback", {"action": "undo"}, 400))["error"]


@pytest.mark.parametrize(
    ("feedback", "status", "reason"),
    [
        ({"action": "add_seed", "targets": ["Heat"]}, 400, "needs a class"),
        ({"action": "add_seed", "targets": ["\u200b"], "class": "film"}, 400, "blank"),
        ({"action": "remove_seed", "targets": ["Lisbon"]}, 404, "not a seed"),
        ({"action": "remove_class", "class": "flim"}, 404, "city, film, novel"),
        ({"action": "accept_name", "targets": ["Heat"]}, 400, "which class"),
        ({"action": "reject_name"}, 400, "nothing to act on"),
        ({"action": "reject_pattern", "targets": ["nope"]}, 404, "no pattern"),
        ({"action": "reject_site", "targets": ["not a site"]}, 400, "not a site"),
        ({"action": "forget_site", "targets": ["a.example"], "class": "film"}, 400, "every class"),
        ({"action": "undo"}, 404, "no feedback"),
    ],
)
async def test_feedback_that_would_do_nothing_is_refused(client, feedback, status, reason):
    assert reason in (await client.post("/feedback", feedback, status))["error"]
    assert len((await client.get("/feedback"))["entries"]) == 1


async def test_rescoring_goes_on_after_a_mining_process_is_killed(start, monkeypatch):
    monkeypatch.setattr(serve, "RETRY_SECONDS", 0.01)
    others = set(multiprocessing.active_children())
    client = await start(processes=1, interval=0.01)
    await client.feedback("reject_name", "Lisbon")
    [child] = set(multiprocessing.active_children()) - others
    child.kill()

    await client.feedback("undo")

    assert await client.names(prefix="Lisbon") == ["Lisbon"]


def test_what_was_acknowledged_survives_a_kill(tmp_path):
    def post(path, body):
        urlopen(url + path, json.dumps(body).encode()).close()

    folder = mine_example(tmp_path / "state")
    with serve_process(folder, "--interval", "3600") as (process, url):
        post("/pages", film("Heat"))
        post("/feedback", {"action": "reject_name", "targets": ["Lisbon"]})
        process.kill()
    with serve_process(folder, "--seeds", EXAMPLES / "en/seeds.csv") as (process, url):
        run("status", "--url", url, "--wait")
        names = run("entities", "--url", url, "--format", "txt").stdout.splitlines()

    assert "Heat" in names
    assert "Lisbon" not in names
    assert process.returncode == 0


async def test_a_service_that_cannot_store_is_not_ready_until_it_can(client, monkeypatch):
    def full(*_, **__):
        raise StreamnemError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(client.miner.state.store, "write", full)
        await client.post("/pages", film("Heat"), 503)
        await client.get("/ready", 503)
        assert "No space" in (await client.get("/status"))["problem"]

    await client.post("/pages", film("Heat"))
    await client.get("/ready")


async def test_an_upload_that_the_temporary_folder_cannot_take_is_a_503(client, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))

    for route in ("/feeds", "/seeds"):
        assert "temporary folder" in (await client.post(route, "film,Heat", 503))["error"]


async def test_json_lines_that_curl_has_joined_get_the_right_option(client):
    joined = json.dumps(film("Heat")) + json.dumps(film("Krull", 2))

    assert "--data-binary" in (await client.post("/pages", joined, 400))["error"]
