"""An app's topics: their names, how they are made, and what an existing one must not do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from streamnem.errors import StreamnemError

PARTITIONS = 8
MESSAGE_BYTES = 1_000_000  # A little under Kafka's default limit.
MINUTE_MS, DAY_MS = 60_000, 86_400_000

_KEPT = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
_COMPACTED = {"cleanup.policy": "compact", "segment.ms": str(60 * MINUTE_MS)}
# The workers delete what has been taken in, and Kafka frees whole segments.
_TRIMMED = _KEPT | {"segment.bytes": str(64 << 20)}


def _expiring(milliseconds: int) -> dict[str, str]:
    return {"cleanup.policy": "delete", "retention.ms": str(milliseconds), "segment.ms": str(milliseconds)}


@dataclass(frozen=True)
class Topic:
    name: str
    partitions: int
    config: Mapping[str, str]


class Topics:
    """The topics that an app owns. Its pages topic may be another app's, so it is not among them."""

    def __init__(self, app: str) -> None:
        # With a dot in it, one app's topic could have the name of another's.
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", app):
            raise StreamnemError(f"{app!r} cannot name an app. Use up to 100 letters, digits, - and _.")
        self.app = app
        self.group = f"{app}.workers"
        self.feedback, self.rejected, self.entities = f"{app}.feedback", f"{app}.rejected", f"{app}.entities"
        self.batches, self.sites = f"{app}.batches", f"{app}.sites-changelog"
        self.ticks, self.evidence = f"{app}.ticks", f"{app}.evidence-changelog"
        self.board, self.results, self.provisional = f"{app}.board", f"{app}.results", f"{app}.provisional"

    def routers(self, identity: str) -> str:
        """Return the routers' group. A dropped app's offsets stay behind, so the name alone will not do."""
        return f"{self.app}.routers.{identity}"

    def feedback_topic(self) -> Topic:
        return Topic(self.feedback, 1, _KEPT)

    def rejected_topic(self) -> Topic:
        return Topic(self.rejected, 1, _expiring(30 * DAY_MS))

    def own(self, partitions: int = PARTITIONS) -> list[Topic]:
        return [
            Topic(self.batches, partitions, _TRIMMED),
            Topic(self.sites, partitions, _KEPT),
            Topic(self.ticks, 1, _expiring(10 * MINUTE_MS)),
            Topic(self.evidence, 1, _COMPACTED),
            Topic(self.board, 1, _COMPACTED | {"segment.ms": str(10 * MINUTE_MS)}),
            Topic(self.results, 1, _TRIMMED),
            Topic(self.provisional, 1, _expiring(DAY_MS)),
            Topic(self.entities, 1, _COMPACTED),
            self.rejected_topic(),
            self.feedback_topic(),
        ]


def holds_packed_values(topic: str) -> bool:
    """Tell whether a topic's values are compressed already, so that Kafka's compression would only cost."""
    return topic.endswith((".batches", "-changelog", ".results"))


def pages_topic(name: str, partitions: int = PARTITIONS) -> Topic:
    """The broker's clock dates the pages that have no time, so that crawlers need not agree on one."""
    return Topic(name, partitions, _KEPT | {"message.timestamp.type": "LogAppendTime"})


def check_own(wanted: Topic, found: Topic) -> None:
    faults = _losses(wanted, found)
    if found.partitions != wanted.partitions:
        faults.append(f"{found.partitions} partitions, and needs {wanted.partitions}")
    if int(limit := found.config["max.message.bytes"]) < MESSAGE_BYTES:
        faults.append(f"max.message.bytes={limit}, and needs {MESSAGE_BYTES}")
    if faults:
        raise StreamnemError(
            f"The topic {found.name} would lose data: it has {'; '.join(faults)}. "
            "Change the topic, or use another --app."
        )


def check_pages(found: Topic, allow_expiry: bool) -> None:
    wanted = Topic(found.name, found.partitions, {"cleanup.policy": "delete"} if allow_expiry else _KEPT)
    if faults := _losses(wanted, found):
        way_out = "" if "compact" in found.config["cleanup.policy"] else ", or accept it with --allow-expiry"
        raise StreamnemError(
            f"The topic {found.name} would lose pages that a replay needs: it has {'; '.join(faults)}. "
            f"Change that with kafka-configs.sh --alter{way_out}."
        )


def _losses(wanted: Topic, found: Topic) -> list[str]:
    return [
        f"{name}={found.config[name]}, and needs {value}"
        for name, value in wanted.config.items()
        if (name == "cleanup.policy" or value == "-1") and found.config[name] != value
    ]
