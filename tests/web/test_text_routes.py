import asyncio
import subprocess
import sys

import pytest

from streamnem.tables.facts import open_facts
from streamnem.text.facts.records import Fact
from streamnem.web import text_routes
from tests.web.running import film

WATCHED = "We watched the film {} at the cinema."


async def mentions(client, *texts, **options):
    answer = await client.post("/mentions", {"texts": texts, **options})
    return [result["mentions"] for result in answer["results"]]


@pytest.mark.parametrize("adaptive", [False, True])
async def test_each_text_gets_its_mentions_with_spans_in_code_points(client, adaptive):
    text = "🎬 " + WATCHED.format("The Godfather")
    [found], none = await mentions(client, text, "Nothing here.", adaptive=adaptive)
    assert (text[found["start"] : found["end"]], found["class"]) == ("The Godfather", "film")
    assert 0.5 <= found["probability"] <= 1
    assert none == []


async def test_chinese_mentions_are_found(start):
    [[found]] = await mentions(await start("zh"), "昨晚我们去电影院看了《霸王别姬》。")
    assert (found["name"], found["class"]) == ("霸王别姬", "film")


async def test_unlikely_mentions_come_only_when_asked_for(client):
    text = "The path was steep and rocky."
    assert await mentions(client, text) == [[]]
    [[found]] = await mentions(client, text, min_probability=0)
    assert found["name"] == "Rocky"


async def test_one_finder_serves_a_generation_and_the_next_gets_its_own(client, monkeypatch):
    built, build = [], text_routes.build_finder
    monkeypatch.setattr(text_routes, "build_finder", lambda *a, **k: built.append(1) or build(*a, **k))
    text = WATCHED.format("Zardoz Returns")
    assert await asyncio.gather(*(mentions(client, text) for _ in range(4))) == [[[]]] * 4
    assert len(built) == 1
    await client.post("/pages", film("Zardoz Returns"))
    await client.settled()
    [[found]] = await mentions(client, text)
    assert (found["name"], len(built)) == ("Zardoz Returns", 2)


async def test_empty_state_has_no_mentions_and_no_facts(start):
    client = await start(None)
    assert await mentions(client, WATCHED.format("Heat"), "") == [[], []]
    assert (await client.get("/facts", name="Heat"))["facts"] == []


@pytest.mark.parametrize("texts", [["a" * 100_001], ["a" * 100_000] * 11])
async def test_too_much_text_is_refused(client, texts):
    assert "characters" in (await client.post("/mentions", {"texts": texts}, 400))["error"]


async def test_a_missing_extra_is_named(client, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("streamnem.text.mentions.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    assert "needs the extra 'text'" in (await client.post("/mentions", {"texts": ["Heat"]}, 400))["error"]


def test_the_service_starts_without_the_text_libraries():
    code = "import sys, streamnem.web.server; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "aiohttp" in loaded
    assert not {"sklearn", "spacy", "scipy", "Stemmer", "rjieba"} & set(loaded)


async def test_facts_stored_while_it_runs_are_ranked_by_npmi(client):
    triples = [("Heat", "stars", "Al Pacino"), ("Michael Mann", "directed", "Heat")]
    triples += [(other, "stars", "Al Pacino") for other in ("Serpico", "Scarface")]
    with open_facts(client.miner.state.folder, write=True) as table:
        table.put([Fact(f"{s} {r} {o}.", s, r, o, 0.9, s, o)] for s, r, o in triples)
    found = await client.get("/facts", name="heat")
    assert [(n["name"], n["outgoing"]) for n in found["neighbours"]] == [
        ("Michael Mann", False),
        ("Al Pacino", True),
    ]
    assert (found["facts"][0]["npmi"], found["facts"][0]["sentences"]) == (
        0.5,
        ["Michael Mann directed Heat."],
    )
    assert (await client.get("/facts", name="pacino"))["suggestions"] == ["al pacino"]
