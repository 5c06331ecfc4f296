import signal
import socket
import subprocess
import time

import pytest
from msgspec import msgpack

from benchmarks.fleet import STREAMNEM, as_result, mined, read_topic, streamnem, until
from streamnem.agents.cluster import with_cluster
from streamnem.agents.topics import Topic, Topics
from streamnem.tables.state import FORMAT
from streamnem.tables.worker_pieces import pieces
from streamnem.tables.worker_sites import Batch


def run(*arguments, typed=""):
    return subprocess.run(
        [*STREAMNEM, *map(str, arguments)], input=typed, capture_output=True, text=True, timeout=300
    )


def refusal(*arguments):
    done = run(*arguments)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def topics_of(broker, app):
    names = with_cluster(broker.address, lambda cluster: cluster.admin.list_topics())
    return {name for name in names if name.startswith(f"{app}.")}


def stored(state):
    return as_result(streamnem("entities", "--state", state, "--format", "jsonl").splitlines())


def test_a_replay_with_other_seeds_runs_beside_the_live_app_and_can_take_its_place(
    new_fleet, web, broker, tmp_path
):
    live, trial = new_fleet("--seeds", web.seeds), new_fleet(app="trial")
    live.start("a")
    live.send(web.pages[:4000])
    before = live.result("a")
    fewer = tmp_path / "fewer.csv"
    fewer.write_text("".join(web.seeds.read_text().splitlines(keepends=True)[:41]))
    kafka = "--broker", broker.address, "--app", live.app

    streamnem("replay", *kafka, "--to", "trial", "--seeds", fewer, "--state", trial.folder / "a")
    assert stored(trial.folder / "a") == mined(web.pages[:4000], fewer) != before == live.result("a")
    assert run("diff", live.url("a"), trial.folder / "a", "--exit-code").returncode == 1

    assert "--url" in refusal("reject", "--state", trial.folder / "a", "Vertigo")

    assert "Stop them first" in refusal("drop", *kafka, "--yes")
    live.stop("a")
    assert run("drop", *kafka, typed="n\n").returncode == 1
    assert len(topics_of(broker, live.app)) > 1
    assert run("drop", *kafka, typed="y\n").returncode == 0
    assert topics_of(broker, live.app) == {f"{live.app}.pages"}

    trial.start("a")
    live.send(web.pages[4000:])
    assert trial.result("a") == mined(web.pages, fewer)
    assert "new folder" in refusal("worker", *kafka, "--state", live.folder / "a", "--port", 0)


def test_a_replay_from_a_time_leaves_earlier_pages_out(new_fleet, web, broker, tmp_path):
    crawler = new_fleet()
    crawler.send(web.pages[:3000])
    time.sleep(0.01)
    since = time.time_ns() // 1_000_000
    crawler.send(web.pages[3000:])
    options = "--to", "recent", "--from", since, "--seeds", web.seeds, "--state", tmp_path / "state"
    done = run("replay", "--broker", broker.address, "--app", crawler.app, *options)
    assert stored(tmp_path / "state") == mined(web.pages[3000:], web.seeds) != web.names
    assert "Retention" not in done.stderr


def test_a_replay_says_that_retention_dropped_pages(new_fleet, web, broker):
    crawler = new_fleet()
    crawler.send(web.pages)
    with_cluster(broker.address, lambda cluster: cluster.trim(f"{crawler.app}.pages", {0: 100}))
    done = run(
        "replay", "--broker", broker.address, "--app", crawler.app, "--to", "rest", "--seeds", web.seeds
    )
    assert done.returncode == 0
    assert "Retention has dropped 100 messages" in done.stderr


@pytest.mark.parametrize(
    ("topic", "partitions", "config", "cause"),
    [
        ("pages", 2, {"retention.ms": "604800000"}, "retention.ms=604800000"),
        ("pages", 2, {"cleanup.policy": "compact"}, "cleanup.policy=compact"),
        ("sites-changelog", 8, {"retention.bytes": "1000000"}, "retention.bytes=1000000"),
        ("batches", 3, {}, "3 partitions, and needs 8"),
    ],
)
def test_a_topic_that_would_lose_data_is_refused(broker, app, tmp_path, topic, partitions, config, cause):
    with_cluster(
        broker.address, lambda cluster: cluster.ensure([Topic(f"{app}.{topic}", partitions, config)])
    )
    message = refusal("worker", "--broker", broker.address, "--app", app, "--state", tmp_path, "--port", 0)
    assert f"{app}.{topic}" in message
    assert cause in message


def test_an_app_that_lost_its_changelog_does_not_start_without_those_pages(new_fleet, web, broker, tmp_path):
    fleet = new_fleet("--seeds", web.seeds)
    fleet.start("a")
    fleet.send(web.pages[:100])
    fleet.settle("a")
    fleet.stop("a")
    lost = f"{fleet.app}.sites-changelog"
    with_cluster(broker.address, lambda cluster: cluster.admin.delete_topics([lost]))
    until(lambda: lost not in topics_of(broker, fleet.app))
    again = "--broker", broker.address, "--app", fleet.app, "--state", tmp_path / "new", "--port", 0
    assert f"has lost the topics {lost}" in refusal("worker", *again)


def test_an_app_of_another_format_is_refused_and_can_be_dropped(broker, app, web, tmp_path):
    async def found(cluster):
        await cluster.ensure([Topics(app).feedback_topic()])
        entries = *pieces(b"Edit 1", "of another shape"), *pieces(b"Charter 1", {"format": FORMAT + 1})
        await cluster.send(f"{app}.feedback", entries)

    with_cluster(broker.address, found)
    where = "--broker", broker.address, "--app", app
    for command in (["worker", "--state", tmp_path], ["ingest", web.feed], ["replay", "--to", "new"]):
        assert f"is of format {FORMAT + 1}, and this streamnem reads" in refusal(*command, *where)
    assert topics_of(broker, app) == {f"{app}.feedback"}
    assert run("drop", *where, "--yes").returncode == 0


def test_a_worker_whose_offsets_kafka_forgot_routes_nothing_again(new_fleet, web, broker):
    async def forget_offsets(cluster):
        (group,) = (name for name in await cluster.groups() if name.startswith(f"{fleet.app}.routers"))
        async with cluster.consumer(group_id=group) as consumer:
            consumer.assign(await cluster.partitions(f"{fleet.app}.pages"))
            await consumer.commit(dict.fromkeys(consumer.assignment(), 0))

    fleet = new_fleet("--seeds", web.seeds, "--partitions", 1)
    fleet.start("a")
    fleet.gather()
    fleet.send(web.pages[:3000])
    fleet.settle("a")
    fleet.stop("a")
    with_cluster(broker.address, forget_offsets)
    fleet.start("a")
    fleet.send(web.pages[3000:])
    assert fleet.result("a") == web.names
    logged = (
        msgpack.decode(v, type=Batch) for _, v in read_topic(broker.address, f"{fleet.app}.sites-changelog")
    )
    assert sum(len(block.pages()) for batch in logged for block in batch.blocks) == len(web.pages)


def test_ingest_takes_an_expiring_topic_only_on_request(broker, app, web):
    with_cluster(
        broker.address, lambda c: c.ensure([Topic(f"{app}.pages", 1, {"retention.ms": "604800000"})])
    )
    ingest = "ingest", web.feed, "--broker", broker.address, "--app", app
    assert "--allow-expiry" in refusal(*ingest)
    assert f"Sent {len(web.pages):,} pages" in run(*ingest, "--allow-expiry").stderr


def test_ingest_fails_when_the_broker_refuses_a_message(broker, app, web):
    with_cluster(
        broker.address, lambda c: c.ensure([Topic(f"{app}.pages", 1, {"max.message.bytes": "1000"})])
    )
    assert "refused" in refusal("ingest", web.feed, "--broker", broker.address, "--app", app)


def test_ctrl_c_ends_an_ingest_that_waits_for_input(broker, app):
    with subprocess.Popen(
        [*STREAMNEM, "ingest", "-", "--broker", broker.address, "--app", app],
        stdin=subprocess.PIPE,
        bufsize=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as ingest:
        ingest.stdin.write(b'{"url": "https://films.example/1", "title": "Up"}\n')
        until(lambda: f"{app}.pages" in topics_of(broker, app))
        until(lambda: any(with_cluster(broker.address, lambda c: c.ends(f"{app}.pages")).values()))
        ingest.send_signal(signal.SIGINT)
        assert ingest.wait(30) == -signal.SIGINT


def test_ingest_fails_without_a_broker(web):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "does not answer" in refusal(
            "ingest", web.feed, "--broker", f"127.0.0.1:{deaf.getsockname()[1]}"
        )


def test_a_wrong_password_is_refused_and_not_shown(broker, credentials, web, monkeypatch):
    for name, value in (credentials | {"STREAMNEM_KAFKA_PASSWORD": "not-the-secret"}).items():
        monkeypatch.setenv(name, value)
    message = refusal("ingest", web.feed, "--broker", broker.secure_address)
    assert "STREAMNEM_KAFKA_" in message
    assert "not-the-secret" not in message


def test_no_app_owns_a_pages_topic(broker):
    assert not [topic for topic in Topics("crawl").own() if topic.name.endswith(".pages")]
    assert "cannot name an app" in refusal("drop", "--broker", broker.address, "--app", "crawl.pages")
