import json
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from aiokafka import AIOKafkaProducer

from benchmarks.fleet import ROOT, as_result, mined, pages_of, read_topic, send_messages, streamnem, until
from streamnem.agents.cluster import with_cluster
from streamnem.core.pages import Page

SEEDS, FEED = ROOT / "examples/en/seeds.csv", ROOT / "examples/en/feed.jsonl"


def film(number, name):
    url = f"https://www.reelbase.example/film/{number}"
    return Page("reelbase.example", url, url, name and f"{name} (1949) - Reelbase", 0)


def example_fleet(new_fleet, *arguments, names="a"):
    fleet = new_fleet(*arguments)
    fleet.start("a", "--seeds", SEEDS)
    for name in names[1:]:
        fleet.start(name)
    streamnem("ingest", FEED, "--broker", fleet.broker, "--app", fleet.app)
    fleet.gather()
    return fleet


def test_ingested_files_give_what_mine_gives_by_the_published_method(new_fleet, web, tmp_path):
    fleet = new_fleet()
    streamnem("ingest", web.feed, "--broker", fleet.broker, "--app", fleet.app)
    fleet.start("a", "--seeds", web.seeds, "--method", "paper")
    streamnem(
        "mine", web.feed, "--seeds", web.seeds, "--method", "paper", "--output", tmp_path / "names.jsonl"
    )
    expected = as_result((tmp_path / "names.jsonl").read_text().splitlines())
    assert fleet.result("a") == expected != web.names
    assert expected


def test_feedback_given_to_one_worker_changes_the_result_of_both(new_fleet):
    fleet = example_fleet(new_fleet, names="ab")
    before = fleet.result("b")
    assert before == mined(pages_of(FEED), SEEDS)

    streamnem("reject", "--url", fleet.url("a"), "--class", "film", "Vertigo")
    assert {name for _, name, _ in before} - {name for _, name, _ in fleet.result("b")} == {"Vertigo"}
    assert dict(read_topic(fleet.broker, f"{fleet.app}.entities"))[b"film\tvertigo"] is None

    streamnem("seeds", "add", "--url", fleet.url("b"), "--class", "film", "The Truman Show")
    assert "The Truman Show" in streamnem("seeds", "list", "--url", fleet.url("a"))
    assert "reelbase.example" in streamnem("explain", "--url", fleet.url("a"), "The Truman Show")

    streamnem("forget", "--url", fleet.url("a"), "--yes", "reelbase.example")
    fleet.settle("b")
    assert "reelbase" not in streamnem("patterns", "--url", fleet.url("b"))


def test_a_new_name_shows_on_every_worker_as_provisional_and_goes_with_its_page(new_fleet):
    fleet = example_fleet(new_fleet, "--interval", 3600, names="ab")
    fleet.settle("a")
    fleet.settle("b")
    done = Event()

    def keep_crawling():  # A pause would set off a rescoring.
        while not done.wait(0.05):
            fleet.send([Page("", "news", "https://news.example/today", "Today's news", 0)])

    with ThreadPoolExecutor(1) as crawler:
        crawler.submit(keep_crawling)
        try:
            fleet.send([film(99001, "Whisky Galore")])
            for name in "ab":
                (found,) = until(lambda name=name: fleet.get(name, "/lookup?name=Whisky+Galore")["entities"])
                assert found["class"] == "film"
        finally:
            done.set()
    announced = read_topic(fleet.broker, f"{fleet.app}.provisional")
    assert announced
    fleet.send([film(99001, "")])
    fleet.settle("b")
    assert fleet.get("b", "/lookup?name=Whisky+Galore")["entities"] == []


def test_waiting_ends_while_pages_keep_coming(new_fleet):
    fleet, done = example_fleet(new_fleet), Event()

    def keep_crawling():
        while not done.wait(0.05):
            fleet.send([film(time.time_ns(), f"Reel {time.time_ns():x}")])

    with ThreadPoolExecutor(1) as crawler:
        crawling = crawler.submit(keep_crawling)
        try:
            fleet.send([film(99001, "Whisky Galore")])
            assert "Whisky Galore" in {name for _, name, _ in fleet.result("a")}
        finally:
            done.set()
    crawling.result()


def test_bad_messages_are_rejected_with_a_reason_and_hold_nothing_up(new_fleet):
    fleet = example_fleet(new_fleet)
    good = json.dumps({"url": film(99001, "").url, "title": "Whisky Galore (1949) - Reelbase"}).encode()
    huge = json.dumps({"url": "https://a.example/", "title": "x" * 20_000_000}).encode()
    bad = [b"{not json", b'{"title": "No address"}', None, b"[" * 5000, huge]
    send_messages(fleet.broker, f"{fleet.app}.pages", [("one partition", value) for value in [*bad, good]])

    assert "Whisky Galore" in {name for _, name, _ in fleet.result("a")}
    rejected = [json.loads(value) for _, value in read_topic(fleet.broker, f"{fleet.app}.rejected")]
    assert len({reject["source"] for reject in rejected}) == len(bad)
    assert {"no URL", "empty message", "not valid JSON"} <= {reject["reason"] for reject in rejected}
    assert sum(fleet.settle("a")["rejected"].values()) == len(rejected)


def test_only_committed_transactions_count_whatever_their_compression(new_fleet):
    fleet = example_fleet(new_fleet)

    async def produce(_):
        for number, (codec, name) in enumerate(
            {"lz4": "Whisky Galore", "snappy": "Hue and Cry", "gzip": "Unsent"}.items()
        ):
            options = {
                "bootstrap_servers": fleet.broker,
                "transactional_id": codec,
                "compression_type": codec,
            }
            async with AIOKafkaProducer(**options) as producer:
                await producer.begin_transaction()
                page = film(99001 + number, name)
                record = json.dumps({"url": page.url, "title": page.title}).encode()
                await producer.send_and_wait(f"{fleet.app}.pages", record, partition=0)
                await (producer.abort_transaction() if name == "Unsent" else producer.commit_transaction())

    with_cluster(fleet.broker, produce)
    until(lambda: fleet.settle("a")["received"] == len(pages_of(FEED)) + 2)
    assert {"Whisky Galore", "Hue and Cry", "Unsent"} - {name for _, name, _ in fleet.result("a")} == {
        "Unsent"
    }


def test_an_old_generation_that_arrives_late_is_ignored(new_fleet):
    fleet = example_fleet(new_fleet)
    fleet.settle("a")
    topic = f"{fleet.app}.results"
    stale = read_topic(fleet.broker, topic)
    streamnem("reject", "--url", fleet.url("a"), "Vertigo")
    newer = fleet.result("a")
    with_cluster(fleet.broker, lambda cluster: cluster.send(topic, stale))
    fleet.start("b")
    assert fleet.result("a") == fleet.result("b") == newer
    assert "Vertigo" not in {name for _, name, _ in newer}


def test_sasl_over_tls_works_and_no_password_is_logged(new_fleet, broker, credentials, monkeypatch):
    for name, value in credentials.items():
        monkeypatch.setenv(name, value)
    fleet = example_fleet(lambda: new_fleet(address=broker.secure_address))
    assert fleet.result("a") == mined(pages_of(FEED), SEEDS)
    assert credentials["STREAMNEM_KAFKA_PASSWORD"] not in fleet.log("a")
