"""A plain Faust agent with a RocksDB table, as in Faust's guide. Arguments: BROKER TOPIC RECORDS FOLDER."""

import sys
from typing import Any

import faust

from benchmarks.peers.counting import Stopwatch, url_patterns

broker, topic, records, folder = sys.argv[1:]
stopwatch = Stopwatch(int(records))
app = faust.App(
    "plain-faust", broker=f"kafka://{broker}", store="rocksdb://", datadir=folder, web_enabled=False
)
counts = app.Table("counts", default=int, options={"driver": "rocksdict"})


@app.agent(app.topic(topic))
async def count(pages: faust.StreamT[dict[str, Any]]) -> None:
    async for page in pages:
        patterns = url_patterns(page["url"])
        for pattern in patterns:
            counts[pattern] += 1
        stopwatch.count(len(patterns))


faust.Worker(app, loglevel="ERROR", quiet=True, redirect_stdouts=False).execute_from_commandline()
