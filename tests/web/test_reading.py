import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.web.running import film


async def all_pages(client, **parameters):
    listed, cursor = [], ""
    while cursor is not None:
        page = await client.get("/entities", cursor=cursor, **parameters)
        listed, cursor = listed + page["entities"], page["next"]
    return listed


async def exported(client, **parameters):
    async with client.session.get("/export", params=parameters) as response:
        return [json.loads(line) async for line in response.content]


def identities(listed):
    return [(entity["class"], entity["name"]) for entity in listed]


@pytest.mark.parametrize("limit", [1, 7, 1000])
async def test_paging_gives_every_entity_once_and_the_best_first(client, limit):
    listed = await all_pages(client, limit=limit)

    assert sorted(identities(listed)) == sorted(identities(await exported(client)))
    assert [e["score"] for e in listed] == sorted((e["score"] for e in listed), reverse=True)
    assert (await client.get("/entities"))["total"] == len(listed) > 150


async def test_filters_agree_with_filtering_the_export(client):
    rows = await exported(client)
    middle = sorted(row["score"] for row in rows)[len(rows) // 2]
    for filters, keeps in [
        ({"class": "FILM"}, lambda row: row["class"] == "film"),
        ({"search": "AN"}, lambda row: "an" in row["name"].lower()),
        ({"prefix": "the"}, lambda row: row["name"].lower().startswith("the")),
        (
            {"prefix": "the", "search": "of"},
            lambda row: row["name"].startswith("The") and "of" in row["name"],
        ),
        ({"min_score": middle}, lambda row: row["score"] >= middle),
    ]:
        wanted = sorted(identities(filter(keeps, rows)))
        assert wanted
        assert sorted(identities(await all_pages(client, limit=9, **filters))) == wanted
        assert sorted(identities(await exported(client, **filters))) == wanted


async def test_a_cursor_holds_across_a_rescoring(client):
    first = await client.get("/entities", limit=10, **{"class": "city"})
    rest = await client.get("/entities", cursor=first["next"], **{"class": "city"})
    await client.post("/pages", film("Heat"))
    await client.settled()

    again = await client.get("/entities", cursor=first["next"], **{"class": "city"})

    assert again["generation"] > first["generation"]
    assert identities(again["entities"]) == identities(rest["entities"])


async def test_a_reader_keeps_its_generation_while_the_next_is_closed(client):
    before = await exported(client)
    await client.feedback("add_seed", "Heat", **{"class": "thriller"})
    reading = client.miner.state.generations.current().entities()

    await client.feedback("remove_class", **{"class": "film"})

    assert [(entity.label, entity.name) for entity in reading] == identities(before)


async def test_provisional_names_follow_the_others_and_are_not_exported(client):
    new = ["Heat", "Ronin", "Speed", "Twister", "Zodiac"]
    await client.post("/pages", [film(title, number) for number, title in enumerate(new)])

    listed = await all_pages(client, limit=4)

    assert [e["name"] for e in listed[-5:] if e["provisional"]] == new
    assert [e["name"] for e in await all_pages(client, search="zodi")] == ["Zodiac"]
    assert len(await exported(client)) == len(listed) - 5


async def test_names_are_looked_up_in_any_case_and_width(client):
    one = await client.get("/lookup", name=" the  ＭATRIX")
    many = await client.post("/lookup", {"names": ["paris", "Atlantis", "Titanic"], "class": "city"})

    assert identities(one["entities"]) == [("film", "The Matrix")]
    assert [identities(found["entities"]) for found in many["results"]] == [[("city", "Paris")], [], []]


async def test_chinese_names_are_searched_by_character(start):
    client = await start("zh")
    assert {"北京", "东京"} <= set(await client.names(search="京"))


async def test_every_name_has_a_chain_that_ends_at_the_users_seeds(client):
    seeds = (await client.get("/seeds"))["seeds"]
    longest = 0
    for row in await exported(client):
        [membership] = (await client.get("/explain", name=row["name"], **{"class": row["class"]}))[
            "memberships"
        ]
        chain = membership["chain"]
        rounds = [link["pattern"]["round"] for link in chain]
        assert chain[0]["name"] == row["name"]
        assert rounds == sorted(set(rounds), reverse=True)
        assert {voucher["name"] for voucher in chain[-1]["pattern"]["vouchers"]} & set(seeds[row["class"]])
        longest = max(longest, len(chain))
    assert longest >= 3


async def test_a_missing_name_is_explained(client):
    odd = {"url": "https://www.reelbase.example/film/2", "title": "Coming soon: Krull"}
    await client.post("/pages", [odd, {"url": "https://lone.example/a", "title": "Zardoz at fifty"}])
    await client.feedback("reject_name", "Titanic")

    for asked, kind in [
        ({"name": "Titanic"}, "rejected"),
        ({"name": "Paris", "class": "film"}, "other_class"),
        ({"name": "Krull"}, "unfitting_title"),
        ({"name": "Falafel"}, "no_text_pattern"),
        ({"name": "Zardoz"}, "no_url_pattern"),
        ({"name": "Zardo"}, "no_page"),
        ({"name": "Godfather"}, "similar_name"),
    ]:
        explanation = await client.get("/explain", **asked)
        assert kind in [cause["kind"] for cause in explanation["missing"]], asked
    [cause] = (await client.get("/explain", name="Zardoz", pages=0))["missing"]
    assert "the first 0 pages" in cause["text"]


async def test_a_pattern_and_a_site_list_their_names(client):
    [judged] = (await client.get("/patterns", site="https://www.filmvault.example/"))["patterns"]
    pattern = judged["pattern"]

    names = await client.names(pattern=pattern["id"])

    assert await client.get("/pattern", id=pattern["id"]) == judged
    assert "La Dolce Vita" in names
    assert len(names) == pattern["names"]
    assert await client.names(site="filmvault.example") == names
    [site] = (await client.get("/sites", search="vault"))["sites"]
    assert (site["site"], site["classes"], site["names"]) == ("filmvault.example", ["film"], len(names))


async def test_the_review_queue_asks_first_what_decides_most_and_asks_once(client):
    queue = [one["pattern"] for one in (await client.get("/review"))["patterns"]]
    await client.feedback("accept_pattern", queue[0]["id"])

    assert [p["decides"] for p in queue] == sorted((p["decides"] for p in queue), reverse=True)
    assert queue[0]["id"] not in [one["pattern"]["id"] for one in (await client.get("/review"))["patterns"]]


async def test_a_word_list_is_polled_by_its_etag(client):
    async def poll(tag):
        async with client.session.head("/export?format=ik", headers={"If-None-Match": tag}) as response:
            assert "Last-Modified" in response.headers
            return response.status, response.headers["ETag"]

    _, tag = await poll('"none"')
    assert await poll(tag) == (304, tag)
    await client.feedback("reject_name", "Lisbon")
    status, new_tag = await poll(tag)

    assert status == 200
    assert new_tag != tag
    async with client.session.get("/export?format=ik") as response:
        words = (await response.text()).splitlines()
    assert "Paris" in words
    assert "Lisbon" not in words


async def test_metrics_and_history_agree_with_the_status(client):
    await client.post("/pages", [film("Heat"), {"title": "No URL"}])
    status = await client.settled()
    async with client.session.get("/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    samples = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    sizes = {summary["class"]: summary["names"] for summary in status["classes"]}

    assert samples["streamnem_entities", "film"] == sizes["film"]
    assert samples[("streamnem_records_received_total",)] == 1
    assert samples["streamnem_records_rejected_total", "no URL"] == 1
    assert samples["streamnem_http_request_duration_seconds_count", "POST /pages", "200"] == 1
    assert (await client.get("/history"))["points"][-1]["names"] == sizes


async def test_events_tell_what_came_and_went(client):
    async def until_generation(stream):
        events = []
        while not events or events[-1][0] != "generation":
            kind, data = (await stream.content.readuntil(b"\n\n")).decode().splitlines()[:2]
            events.append((kind.removeprefix("event: "), json.loads(data.removeprefix("data: ")).get("name")))
        return events

    async with client.session.get("/events?class=film") as stream:
        await until_generation(stream)
        await client.post("/pages", [film("Heat"), film("Typo", 2)])
        await client.post("/pages", {"url": film("Typo", 2)["url"], "status": 410})
        await client.settled()
        events = await until_generation(stream)
        await client.feedback("reject_name", "Heat", "Lisbon")
        later = await until_generation(stream)

    assert events.index(("provisional", "Heat")) < events.index(("added", "Heat"))
    assert events.index(("provisional", "Typo")) < events.index(("withdrawn", "Typo"))
    assert ("withdrawn", "Heat") in later
    assert ("withdrawn", "Lisbon") not in later
