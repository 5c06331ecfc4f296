"""The few things that streamnem asks of a Kafka cluster, through aiokafka."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.producer.message_accumulator import BatchBuilder

from streamnem.agents.connection import PREFIX, Connection, connection_to
from streamnem.agents.fetching import mend_fetcher
from streamnem.agents.topics import Topic, holds_packed_values
from streamnem.errors import StreamnemError
from streamnem.tables.worker_pieces import Record

T = TypeVar("T")

REQUEST_SECONDS = 30
BATCH_BYTES = 600_000
REPLICAS = 3  # Or as many as there are brokers.
FETCH_WAIT_MS = 200

KAFKA_FAILURES = (errors.KafkaError, errors.ConsumerStoppedError, TimeoutError)
_SILENCES = (
    errors.KafkaConnectionError,
    errors.KafkaTimeoutError,
    errors.NodeNotReadyError,
    errors.RequestTimedOutError,
    errors.ConsumerStoppedError,
    TimeoutError,
)


class Cluster:
    def __init__(self, connection: Connection) -> None:
        mend_fetcher()
        self.connection = connection
        self._options = connection.client_options() | {
            "client_id": "streamnem",
            "request_timeout_ms": REQUEST_SECONDS * 1000,
            "metadata_max_age_ms": 30_000,  # So that added partitions are noticed.
        }
        self.admin = AIOKafkaAdminClient(**self._options)
        self.producer = AIOKafkaProducer(
            **self._options, enable_idempotence=True, compression_type="zstd", max_batch_size=BATCH_BYTES
        )
        # It never fetches, so a question about offsets does not queue behind a long poll.
        self.probe = self.consumer()

    def consumer(self, **options: Any) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(
            **self._options,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            fetch_max_wait_ms=FETCH_WAIT_MS,
            **options,
        )

    async def send(self, topic: str, records: Iterable[Record], partition: int = 0) -> int:
        """Return once all replicas in sync have the records, with the offset of the first."""
        batches = [self._new_batch(topic)]
        for key, value in records:
            while batches[-1].append(key=key, value=value, timestamp=None) is None:
                batches.append(self._new_batch(topic))
        if not batches[0].record_count():
            return -1
        sent = [await self.producer.send_batch(batch, topic, partition=partition) for batch in batches]
        first: int = (await asyncio.gather(*sent))[0].offset
        return first

    async def exists(self, topic: str) -> bool:
        return topic in await self.admin.list_topics()

    async def groups(self) -> set[str]:
        return {group for group, _ in await self.admin.list_consumer_groups()}

    async def ensure(self, topics: list[Topic]) -> list[Topic]:
        """Create the topics that are missing, and return them all as they are."""
        existing = await self.admin.list_topics()
        if missing := [topic for topic in topics if topic.name not in existing]:
            replicas = min(len((await self.admin.describe_cluster())["brokers"]), REPLICAS)
            new = [NewTopic(t.name, t.partitions, replicas, topic_configs=dict(t.config)) for t in missing]
            for name, code, message in (await self.admin.create_topics(new)).topic_errors:
                if code not in (0, errors.TopicAlreadyExistsError.errno):
                    raise StreamnemError(
                        f"Cannot create the topic {name}: {message or errors.for_code(code).message}"
                    )
        async with asyncio.timeout(REQUEST_SECONDS):
            while not {topic.name for topic in topics} <= set(await self.admin.list_topics()):
                await asyncio.sleep(0.05)  # Brokers learn of a new topic a moment after the controller.
        return [await self._describe(topic.name) for topic in topics]

    async def partitions(self, topic: str) -> list[TopicPartition]:
        (found,) = await self.admin.describe_topics([topic])
        if found["error_code"]:
            raise errors.for_code(found["error_code"])(topic)
        return [TopicPartition(topic, partition) for partition in range(len(found["partitions"]))]

    async def ends(self, topic: str) -> dict[int, int]:
        ends = await self.probe.end_offsets(await self.partitions(topic))
        return {where.partition: offset for where, offset in ends.items()}

    async def read(self, topic: str) -> AsyncIterator[list[ConsumerRecord]]:
        """Yield what a topic of one partition holds now."""
        where, end = TopicPartition(topic, 0), (await self.ends(topic))[0]
        async with self.consumer() as consumer:
            consumer.assign([where])
            while await consumer.position(where) < end:
                yield (await consumer.getmany(timeout_ms=1000, max_records=1000)).get(where, [])

    async def trim(self, topic: str, offsets: Mapping[int, int]) -> None:
        """Delete the records before these offsets."""
        await self.admin.delete_records(
            {TopicPartition(topic, p): RecordsToDelete(o) for p, o in offsets.items()}
        )

    def _new_batch(self, topic: str) -> BatchBuilder:
        if holds_packed_values(topic):
            return BatchBuilder(BATCH_BYTES, compression_type=0)
        return self.producer.create_batch()

    async def _describe(self, topic: str) -> Topic:
        (answer,) = await self.admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
        code, message, _, _, entries = answer.resources[0]
        if code:
            raise StreamnemError(f"Cannot read the settings of the topic {topic}: {message}")
        return Topic(topic, len(await self.partitions(topic)), {name: value for name, value, *_ in entries})


@asynccontextmanager
async def connected(connection: Connection) -> AsyncIterator[Cluster]:
    """Connect for the length of the block, and word whatever Kafka refuses in it."""
    cluster = Cluster(connection)
    try:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(cluster.admin.close)
            stack.push_async_callback(cluster.probe.stop)
            stack.push_async_callback(_abandon, cluster.producer)
            async with asyncio.timeout(REQUEST_SECONDS):
                for client in (cluster.admin, cluster.producer, cluster.probe):
                    await client.start()
            yield cluster
    except KAFKA_FAILURES as error:
        raise StreamnemError(explain(error, connection)) from error


def with_cluster(brokers: str, work: Callable[[Cluster], Awaitable[T]]) -> T:
    """Connect, do one command's work, and disconnect."""

    async def run() -> T:
        async with connected(connection_to(brokers)) as cluster:
            return await work(cluster)

    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # It logs each retry, ten times a second.
    return asyncio.run(run())


def explain(error: BaseException, connection: Connection) -> str:
    if isinstance(error, _SILENCES):
        return (
            f"Kafka at {connection} does not answer. Check that it runs, "
            f"and --broker and the {PREFIX}* variables for TLS and SASL."
        )
    return f"Kafka at {connection} refused a request: {error}"


async def _abandon(producer: AIOKafkaProducer) -> None:
    """Stop a producer. It would try for ever to deliver what nobody waits for any longer."""
    stopping = asyncio.create_task(producer.stop())
    if not (await asyncio.wait([stopping], timeout=2))[0]:
        stopping.cancel()
        producer._sender.sender_task.cancel()
        await producer.client.close()
