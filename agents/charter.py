"""Founding an app, and its feedback topic: the charter first, then every edit and change of settings."""

from collections.abc import Iterable
from secrets import token_hex

from aiokafka import ConsumerRecord
from msgspec import Struct, convert, field

from streamnem.agents.cluster import Cluster
from streamnem.agents.topics import PARTITIONS, Topics, check_own, check_pages, pages_topic
from streamnem.core.feedback import Edit
from streamnem.core.settings import Settings
from streamnem.errors import StreamnemError
from streamnem.tables.state import FORMAT
from streamnem.tables.worker_pieces import Assembler, pieces


class Charter(Struct, frozen=True):
    """What never changes about an app.

    It reads `pages` from the time `since_ms`, which is at the offsets `start`.
    `id` tells it from an app that had the same name and was dropped.
    """

    pages: str
    partitions: int = PARTITIONS
    since_ms: int = 0
    start: dict[int, int] = {}
    id: str = field(default_factory=lambda: token_hex(4))
    format: int = FORMAT


class FeedbackLog:
    """What the feedback topic adds up to. Of two workers that found an app at once, the first wins."""

    def __init__(self) -> None:
        self.charter: Charter | None = None
        self.edits: list[Edit] = []
        self.settings = Settings()
        self._assembler = Assembler()
        self._waiting: list[ConsumerRecord] = []

    def add(self, records: Iterable[ConsumerRecord]) -> None:
        """A replay writes its entries before its charter. They wait for it, since it says their format."""
        for record in records:
            if not (record.key or b"").startswith(b"Charter"):
                self._waiting.append(record)
            elif not self.charter:
                self.charter = self._read_charter(record)
        if self.charter:
            waiting, self._waiting = self._waiting, []
            for record in waiting:
                self._read_entry(record.key or b"", record.value)

    def _read_charter(self, record: ConsumerRecord) -> Charter | None:
        fields = self._assembler.add(record.key, record.value, dict[str, object])
        if fields and fields.get("format") != FORMAT:
            app = record.topic.partition(".")[0]
            raise StreamnemError(
                f"The app {app} is of format {fields.get('format')}, and this streamnem reads format {FORMAT}. "
                f"Use the release that made it, or another --app, or `streamnem drop --app {app}`, "
                "which keeps the pages."
            )
        return convert(fields, Charter) if fields else None

    def _read_entry(self, key: bytes, value: bytes) -> None:
        if key.startswith(b"Settings"):
            self.settings = self._assembler.add(key, value, Settings) or self.settings
        elif key.startswith(b"Edit") and (edit := self._assembler.add(key, value, Edit)):
            self.edits.append(edit)


async def read_log(cluster: Cluster, topics: Topics) -> FeedbackLog:
    log = FeedbackLog()
    if await cluster.exists(topics.feedback):
        async for records in cluster.read(topics.feedback):
            log.add(records)
    return log


async def write_log(cluster: Cluster, topics: Topics, entries: Iterable[Charter | Edit | Settings]) -> None:
    # A name for each entry keeps the pieces of two writers apart.
    named = ((f"{type(entry).__name__} {token_hex(4)}".encode(), entry) for entry in entries)
    await cluster.send(topics.feedback, (record for name, entry in named for record in pieces(name, entry)))


async def found_app(
    cluster: Cluster,
    topics: Topics,
    proposal: Charter,
    *,
    allow_expiry: bool,
    first: Iterable[Edit | Settings] = (),
) -> tuple[Charter, FeedbackLog]:
    """Make the app's topics if need be, and check them. Only a new app takes `proposal` and `first`."""
    log = await read_log(cluster, topics)
    charter = log.charter or proposal
    (pages,) = await cluster.ensure([pages_topic(charter.pages, charter.partitions)])
    check_pages(pages, allow_expiry)
    while not log.charter:
        check_own(topics.feedback_topic(), *await cluster.ensure([topics.feedback_topic()]))
        await write_log(cluster, topics, [*first, proposal])
        log = await read_log(cluster, topics)
    wanted = topics.own(log.charter.partitions)
    await _check_none_deleted(cluster, topics, log.charter)
    for topic, found in zip(wanted, await cluster.ensure(wanted), strict=True):
        check_own(topic, found)
    return log.charter, log


async def _check_none_deleted(cluster: Cluster, topics: Topics, charter: Charter) -> None:
    """Made anew, a topic would lack what has been routed, and nothing would send that again."""
    existing = await cluster.admin.list_topics()
    missing = [topic.name for topic in topics.own() if topic.name not in existing]
    if missing and await _has_run(cluster, topics, charter):
        raise StreamnemError(
            f"The app {topics.app} has lost the topics {', '.join(missing)}. "
            f"Mine its pages again with: streamnem replay --app {topics.app} --to NEW"
        )


async def _has_run(cluster: Cluster, topics: Topics, charter: Charter) -> bool:
    """Kafka forgets a group that has been idle for a week, so the board is asked too."""
    if topics.routers(charter.id) in await cluster.groups():
        return True
    return await cluster.exists(topics.board) and any((await cluster.ends(topics.board)).values())
