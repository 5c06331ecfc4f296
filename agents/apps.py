"""Apps as a whole: opening one, starting one as a replay of another, and dropping one."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime

from aiokafka import errors

from streamnem.agents.charter import Charter, FeedbackLog, found_app, read_log, write_log
from streamnem.agents.cluster import Cluster
from streamnem.agents.topics import PARTITIONS, Topics
from streamnem.core.feedback import Edit
from streamnem.core.settings import Settings, change_settings
from streamnem.errors import StreamnemError

log = logging.getLogger(__name__)


async def open_app(
    cluster: Cluster, topics: Topics, partitions: int | None, allow_expiry: bool
) -> tuple[Charter, FeedbackLog]:
    proposal = Charter(f"{topics.app}.pages", partitions or PARTITIONS)
    charter, feedback = await found_app(cluster, topics, proposal, allow_expiry=allow_expiry)
    _check_partitions(topics, charter, partitions)
    return charter, feedback


async def open_replay(
    cluster: Cluster, old: Topics, new: Topics, since_ms: int, partitions: int | None
) -> tuple[Charter, FeedbackLog]:
    """Found an app on another's pages, with a copy of its feedback and settings, or take up one that was."""
    source = await read_log(cluster, old)
    pages = source.charter.pages if source.charter else f"{old.app}.pages"
    if not await cluster.exists(pages):
        raise StreamnemError(f"There is no topic {pages} on {cluster.connection}. Check --app and --broker.")
    start = await _start(cluster, pages, since_ms)
    inherited = source.charter.partitions if source.charter else PARTITIONS
    proposal = Charter(pages, partitions or inherited, since_ms, start if since_ms else {})
    first: list[Edit | Settings] = [*source.edits, source.settings]
    charter, feedback = await found_app(cluster, new, proposal, allow_expiry=True, first=first)
    if (charter.pages, charter.since_ms) != (pages, since_ms):
        raise StreamnemError(
            f"The app {new.app} exists, and reads other pages. Choose another --to, or drop that app first."
        )
    _check_partitions(new, charter, partitions)
    return charter, feedback


async def amend(
    cluster: Cluster, topics: Topics, feedback: FeedbackLog, edits: list[Edit], changes: Mapping[str, object]
) -> None:
    settings = change_settings(feedback.settings, changes)
    changed: list[Settings] = [settings] * (settings != feedback.settings)
    await write_log(cluster, topics, [*changed, *edits])


async def droppable(cluster: Cluster, topics: Topics) -> list[str]:
    """Return the app's own topics, unless its workers still run."""
    existing = set(await cluster.admin.list_topics())
    if not (own := [topic.name for topic in topics.own() if topic.name in existing]):
        raise StreamnemError(
            f"There is no app {topics.app} on {cluster.connection}. Check --app and --broker."
        )
    if topics.group in await cluster.groups():
        (answer,) = await cluster.admin.describe_consumer_groups([topics.group])
        if members := answer.groups[0][5]:
            raise StreamnemError(f"The app {topics.app} has workers ({len(members)}). Stop them first.")
    return own


async def drop(cluster: Cluster, topics: Topics) -> list[str]:
    names = await droppable(cluster, topics)
    for name, code in (await cluster.admin.delete_topics(names)).topic_error_codes:
        if code:
            raise StreamnemError(f"Cannot delete the topic {name}: {errors.for_code(code).message}")
    return names


async def _start(cluster: Cluster, pages: str, since_ms: int) -> dict[int, int]:
    """Return the offsets to read from, and warn if retention has dropped messages that are wanted."""
    partitions = await cluster.partitions(pages)
    ends, firsts = await cluster.ends(pages), await cluster.probe.beginning_offsets(partitions)
    found = await cluster.probe.offsets_for_times(dict.fromkeys(partitions, since_ms))
    start = {where.partition: at.offset if at else ends[where.partition] for where, at in found.items()}
    if cut := [where for where, first in firsts.items() if first and start[where.partition] <= first]:
        kept = [at.timestamp for where in cut if (at := found[where])]
        whole = (
            f" It is whole from {datetime.fromtimestamp(max(kept) / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}."
            if kept
            else ""
        )
        log.warning(
            f"Retention has dropped {sum(firsts[where] for where in cut):,} messages of {pages}, "
            f"and the replay lacks their pages.{whole}"
        )
    return start


def _check_partitions(topics: Topics, charter: Charter, partitions: int | None) -> None:
    if partitions not in (None, charter.partitions):
        raise StreamnemError(
            f"The app {topics.app} has {charter.partitions} partitions for good. Leave out --partitions, "
            f"or make another app: streamnem replay --app {topics.app} --to NEW --partitions {partitions}"
        )
