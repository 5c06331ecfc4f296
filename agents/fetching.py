"""A mend for aiokafka 0.14.0, for Faust's consumer and for ours.

A fetch that is cancelled while it rests after a failure lets the cancellation through, although its callers
expect it to return. So while a broker is away, stopping a consumer fails, and takes Faust a minute.
"""

import asyncio

from aiokafka.consumer.fetcher import Fetcher

_fetch = Fetcher._proc_fetch_request


async def _fetch_or_return(*arguments: object) -> bool:
    try:
        return bool(await _fetch(*arguments))
    except asyncio.CancelledError:
        return False


def mend_fetcher() -> None:
    Fetcher._proc_fetch_request = _fetch_or_return
