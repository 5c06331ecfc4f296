"""Quix Streams with its default RocksDB state and changelog. Arguments: BROKER TOPIC RECORDS FOLDER.

The messages are keyed by site, which spares it a `group_by`.
"""

import sys
from typing import Any

from quixstreams import Application, State

from benchmarks.peers.counting import Stopwatch, url_patterns

broker, topic, records, folder = sys.argv[1:]
stopwatch = Stopwatch(int(records))


def count(page: dict[str, Any], state: State) -> None:
    patterns = url_patterns(page["url"])
    for pattern in patterns:
        state.set(pattern, state.get(pattern, 0) + 1)
    stopwatch.count(len(patterns))


app = Application(
    broker, consumer_group="quix", auto_offset_reset="earliest", state_dir=folder, loglevel="WARNING"
)
app.dataframe(app.topic(topic, value_deserializer="json")).update(count, stateful=True)
app.run()
