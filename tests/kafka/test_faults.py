"""Each fault strikes between the halves of a feed, while the first is still being mined."""

import signal

import pytest

from benchmarks.faulty_worker import STEPS
from benchmarks.fleet import FAULTY, read_topic, until
from streamnem.agents.cluster import with_cluster
from streamnem.core.pages import Page
from streamnem.tables.worker_pieces import name_of, tombstone


@pytest.fixture
def fleet(new_fleet, web):
    """Two workers in mid-stream."""
    fleet = new_fleet("--seeds", web.seeds, command=FAULTY)
    fleet.start("a")
    fleet.start("b")
    fleet.gather()
    fleet.send(web.pages[:1500])
    fleet.settle("a")
    fleet.send(web.pages[1500:3000])
    return fleet


def assert_nothing_lost(fleet, web):
    fleet.send(web.pages[3000:])
    for name in fleet.running:
        assert fleet.result(name) == web.names
    assert fleet.entities_topic() == web.names


def test_a_killed_worker_comes_back_and_counts_nothing_twice(fleet, web):
    miner = ({"a", "b"} - {fleet.rescorer()}).pop()
    fleet.kill(miner)
    fleet.start(miner)
    assert_nothing_lost(fleet, web)
    assert fleet.settle(miner)["received"] == len(web.pages)


def test_the_other_worker_takes_over_from_a_killed_rescorer(fleet, web):
    fleet.kill(fleet.rescorer())
    assert_nothing_lost(fleet, web)


def test_a_worker_joins_and_another_leaves(fleet, web):
    fleet.start("c")
    fleet.url("c")
    assert fleet.stop("a") == 0
    assert_nothing_lost(fleet, web)
    assert "Traceback" not in fleet.log("a")


def test_a_worker_with_an_empty_disk_rebuilds_from_kafka(fleet, web):
    fleet.kill("a", wipe=True)
    fleet.kill("b", wipe=True)
    fleet.start("a")
    assert_nothing_lost(fleet, web)


def test_workers_answer_while_the_broker_is_away_and_then_go_on(fleet, web, broker):
    broker.stop(kill=True)
    try:
        status = fleet.get("a", "/status")
        assert (status["settled"], status["ready"]) == (False, False)
        assert "does not answer" in status["problem"]
        assert fleet.get("b", "/entities")["entities"]
        assert fleet.stop("b") == 0
        assert "Traceback" not in fleet.log("b")
    finally:
        broker.start()
    assert_nothing_lost(fleet, web)


def test_a_feed_sent_twice_changes_nothing(fleet, web):
    fleet.send(web.pages)
    fleet.send(web.pages[:3000])
    assert_nothing_lost(fleet, web)


def test_an_exception_in_any_step_loses_nothing(fleet, web):
    for step in STEPS:
        (fleet.folder / f"fail-{step}").touch()
    assert_nothing_lost(fleet, web)
    assert not list(fleet.folder.glob("fail-*"))
    assert "injected" in fleet.log("a") + fleet.log("b")
    assert until(lambda: not fleet.settle("a")["problem"])


def test_a_frozen_rescorer_that_wakes_does_not_undo_its_successor(fleet, web):
    frozen = fleet.rescorer()
    fleet.running[frozen].send_signal(signal.SIGSTOP)
    fleet.send(web.pages[3000:])
    assert fleet.result(({"a", "b"} - {frozen}).pop()) == web.names
    fleet.running[frozen].send_signal(signal.SIGCONT)
    fleet.gather()
    assert_nothing_lost(fleet, web)


def test_evidence_that_went_missing_is_asked_for_again(fleet, web):
    assert_nothing_lost(fleet, web)
    topic = f"{fleet.app}.evidence-changelog"
    lost = [tombstone(name_of(key)) for key, _ in read_topic(fleet.broker, topic)]
    with_cluster(fleet.broker, lambda cluster: cluster.send(topic, lost))
    fleet.send([Page("", "news", "https://news.example/today", "Today's news", 0)])
    assert fleet.result("a") == web.names
    assert any(key.startswith(b"Correction") for key, _ in read_topic(fleet.broker, f"{fleet.app}.board"))
