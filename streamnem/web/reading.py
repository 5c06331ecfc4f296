"""The routes that read: queries and exports."""

import asyncio
from functools import wraps
from typing import Any

import msgspec
from aiohttp import ETag, web
from xxhash import xxh3_64_hexdigest

from streamnem.exports import FORMATS, export
from streamnem.queries.catalog import QUERIES, Query, types_of
from streamnem.queries.entities import Export, Selected, look_up
from streamnem.web.routes import SERVICE, Route, each_in_thread


def query_route(query: Query) -> Route:
    @wraps(query)
    async def handle(request: web.Request, asked: Any) -> Any:
        state = request.app[SERVICE].state
        # One look-up takes less time than handing it to a thread, and never queues behind slow queries.
        return query(state, asked) if query is look_up else await asyncio.to_thread(query, state, asked)

    return Route(*QUERIES[query], handle, *types_of(query))


async def download(request: web.Request, asked: Export) -> web.StreamResponse:
    """Export one generation as a stream. `If-None-Match` and `HEAD` tell whether it is new."""
    selected = await asyncio.to_thread(Selected, request.app[SERVICE].state, asked)
    manifest, exporter = selected.results.manifest, FORMATS[asked.format]
    pieces = export(selected.rows(), asked.format)
    response = web.StreamResponse(
        headers={
            "Content-Type": exporter.media_type,
            "Content-Disposition": f'attachment; filename="entities{exporter.suffix}"',
        }
    )
    tag = xxh3_64_hexdigest(manifest.id.encode() + msgspec.json.encode(asked))
    response.etag, response.last_modified = ETag(tag), manifest.at
    if any(known.value in (tag, "*") for known in request.if_none_match or ()):
        response.set_status(304)
    elif request.method == "GET":
        await response.prepare(request)
        async for piece in each_in_thread(pieces):
            await response.write(piece)
    return response


ROUTES = [
    *map(query_route, QUERIES),
    Route("GET", "/export", download, Export, gives=tuple({e.media_type: 0 for e in FORMATS.values()})),
]
