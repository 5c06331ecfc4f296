"""What needs no broker."""

import json
from random import Random
from types import SimpleNamespace

import pytest
from aiokafka import TopicPartition
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack

from streamnem.agents.board import Board, Settled, Standing
from streamnem.agents.connection import connection_to
from streamnem.agents.pacing import Pacing
from streamnem.agents.routing import Fetched, batches
from streamnem.agents.topics import MESSAGE_BYTES
from streamnem.core.pages import Page, latest
from streamnem.errors import StreamnemError
from streamnem.tables.blocks import Packer
from streamnem.tables.state import open_state
from streamnem.tables.worker_pieces import Assembler, pieces
from streamnem.tables.worker_sites import Batch, PartitionedSites, Progress


def read_pages(records, before):
    return Fetched(TopicPartition("app.pages", 3), records).read(before)


def messages(timestamps):
    """Each holds two new titles for the same page."""
    for offset, timestamp in enumerate(timestamps):
        lines = [json.dumps({"url": "https://films.example/1", "title": f"Take {offset}{x}"}) for x in "ba"]
        yield SimpleNamespace(offset=offset, timestamp=timestamp, value="\n".join(lines).encode())


@given(st.lists(st.integers(1_700_000_000_000, 1_700_000_000_002), min_size=2, max_size=20), st.data())
def test_the_last_record_wins_however_the_messages_are_fetched(timestamps, data):
    records, cut = list(messages(timestamps)), data.draw(st.integers(1, len(timestamps) - 1))
    whole, _, end = read_pages(records, Progress())
    first, _, middle = read_pages(records[:cut], Progress())
    assert (whole[len(first) :], [], end) == read_pages(records[cut:], middle)
    assert [page.title for page in latest(whole)] == [f"Take {len(records) - 1}a"]


@pytest.mark.parametrize("timestamp", [None, 1_700_000_000_000_000_000])
def test_a_message_with_no_usable_timestamp_follows_the_one_before(timestamp):
    pages, _, end = read_pages(list(messages([1_700_000_000_000, timestamp])), Progress())
    assert [page.title for page in latest(pages)] == ["Take 1a"]
    assert end.clock // 1_000_000 == 1_700_000_000_000


def test_a_huge_site_is_routed_in_messages_that_fit_and_only_the_last_tells_of_progress():
    random = Random(0)
    pages = [
        Page("films.example", f"films.example/{n}", "", random.randbytes(900).hex(), 1) for n in range(4000)
    ]
    packer = Packer()
    packer.add(pages)
    shares = batches(packer, {0: Progress(7)}, 3)
    assert max(len(value) for share in shares for _, value in share) < MESSAGE_BYTES
    decoded = [[msgpack.decode(value, type=Batch) for _, value in share] for share in shares]
    assert [page for own in decoded for batch in own for b in batch.blocks for page in b.pages()] == pages
    for own in decoded:
        assert [batch.progress for batch in own] == [{}] * (len(own) - 1) + [{0: Progress(7)}]


def test_a_large_value_arrives_whole_or_not_at_all():
    old, new = (Random(seed).randbytes(1_400_000) for seed in (1, 2))
    (a, b, c), (x, y, z), assembler = pieces(b"unit", old), pieces(b"unit", new), Assembler()
    assert len(a[1]) < MESSAGE_BYTES
    assert [assembler.add(*record, bytes) for record in (b, a, c, x, b, y, c, z)] == [None] * 7 + [new]


def test_a_record_that_a_former_owner_logged_is_read_at_the_next_recovery(tmp_path):
    with open_state(tmp_path, create=True) as state:
        sites = PartitionedSites(state, 2)
        sites.fold(1, Batch([], {0: Progress(10)}), position=0, logged=0)
        sites.fold(1, Batch([], {0: Progress(5)}), position=1, logged=4)
        ledger = PartitionedSites(state, 2).ledger(1)
    assert (ledger.position, ledger.logged, ledger.progress) == (2, 1, {0: Progress(10)})


def test_a_cycle_follows_a_pause_and_otherwise_the_interval():
    now, board = 0.0, Board()
    pacing, due = Pacing(10, lambda: now), []
    for now in range(12):
        board.standings[0] = Standing(0, position=now + 1)
        due.append(pacing.is_due(board))
    assert due.index(True) == 10
    with pacing.cycle():
        board.settled = Settled(positions={0: 12})
    assert not pacing.is_due(board)
    board.standings[0] = Standing(0, position=13)
    assert not pacing.is_due(board)
    now += 1
    assert pacing.is_due(board)


@pytest.mark.parametrize(("pages", "pause"), [(1000, 1), (250_000, 3), (10**7, 5)])
def test_a_larger_burst_needs_a_longer_pause(pages, pause):
    now, board = 0.0, Board()
    pacing, due = Pacing(10, lambda: now), []
    board.standings[0] = Standing(0, position=1, progress={0: Progress(received=pages)})
    for second in range(8):
        now = second
        due.append(pacing.is_due(board))
    assert due.index(True) == pause


def test_a_backlog_puts_the_cycle_off_but_not_for_ever():
    now, board = 0.0, Board()
    pacing, due = Pacing(10, lambda: now), []
    for now in range(100):
        board.standings[0] = Standing(0, position=now // 3 + 1, progress={0: Progress(waiting=10**6)})
        due.append(pacing.is_due(board))
    assert due.index(True) == 60


def test_a_password_turns_tls_on_unless_told_otherwise():
    login = {"STREAMNEM_KAFKA_USERNAME": "miner", "STREAMNEM_KAFKA_PASSWORD": "hunter2"}
    secure, plain = (connection_to("a:1, b", login | more) for more in ({}, {"STREAMNEM_KAFKA_TLS": "off"}))
    assert [c.client_options()["security_protocol"] for c in (secure, plain)] == [
        "SASL_SSL",
        "SASL_PLAINTEXT",
    ]
    assert secure.servers == ("a:1", "b:9092")
    assert "hunter2" not in repr(secure)


@pytest.mark.parametrize(
    ("brokers", "environment"),
    [
        ("miner:hunter2@kafka:9092", {}),
        ("kafka:99999", {}),
        ("kafka", {"STREAMNEM_KAFKA_PASSWORD": "hunter2"}),
        ("kafka", {"STREAMNEM_KAFKA_CA_FILE": "missing.pem"}),
    ],
)
def test_a_wrong_connection_is_refused_without_its_secret(brokers, environment):
    with pytest.raises(StreamnemError) as refused:
        connection_to(brokers, environment)
    assert "hunter2" not in str(refused.value)
