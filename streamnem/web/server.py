"""The HTTP application, and listening with it."""

import logging
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from streamnem.drivers.service import Behind, Service
from streamnem.errors import StreamnemError
from streamnem.queries.parameters import NotFound
from streamnem.web import events, monitoring, openapi, reading, text_routes, writing
from streamnem.web.access import add_headers, gate, token_for
from streamnem.web.routes import MAX_BODY_BYTES, SERVICE, json_response, refusal

ROUTES = [*writing.ROUTES, *reading.ROUTES, *events.ROUTES, *text_routes.ROUTES, *monitoring.ROUTES]
STATIC = Path(__file__).parent / "static"
SHUTDOWN_SECONDS = 1
MAX_LINE_BYTES = 1 << 16  # Room for the longest name, percent-encoded.
# A request gives up the interpreter several times, and each time waits this long for a busy thread
# to give it back. Python's own 5 ms would make a look-up take 20 ms while pages are being read.
THREAD_SWITCH_SECONDS = 0.0002

log = logging.getLogger(__name__)
# aiohttp would log a malformed request with a traceback and the header at fault, which may be the token.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


@asynccontextmanager
async def listening(service: Service, host: str, port: int) -> AsyncIterator[str]:
    """Serve HTTP for as long as the block runs, and give its URL. Port 0 takes any free one."""
    runner = web.AppRunner(
        application(service, token_for(host)),
        logger=log,
        access_log=None,
        shutdown_timeout=SHUTDOWN_SECONDS,
        max_line_size=MAX_LINE_BYTES,
    )
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise StreamnemError(
                f"Cannot listen on {host}:{port}: {cause}. Change --port or --host."
            ) from error
        yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def application(service: Service, token: str = "") -> web.Application:
    files = {f"/{file.relative_to(STATIC).as_posix()}": file for file in STATIC.rglob("*") if file.is_file()}
    files["/"] = STATIC / "index.html"
    app = web.Application(
        middlewares=[monitoring.timed, _as_json, gate(token, files)], client_max_size=MAX_BODY_BYTES
    )
    app[SERVICE], app[monitoring.METERS] = service, monitoring.Meters()
    app[text_routes.FINDERS] = text_routes.Finders()
    app.on_response_prepare.append(add_headers)
    app.add_routes(web.route(route.method, route.path, route.respond) for route in ROUTES)
    app.router.add_get("/openapi.json", _describe)
    for path, file in files.items():
        app.router.add_get(path, _sending(file))
    return app


@web.middleware
async def _as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Give every failure a status and a reason in JSON."""
    try:
        return await handler(request)
    except ConnectionError:
        return web.Response(status=499)  # The client has gone, so only the metrics see this.
    except Exception as error:
        if request.writer.output_size:
            raise  # Breaking the connection is the only way left to say that the answer is not whole.
        return _refusal_for(error, request)


def _refusal_for(error: Exception, request: web.Request) -> web.Response:
    match error:
        case Behind():
            return refusal(429, str(error), {"Retry-After": str(writing.RETRY_SECONDS)})
        case writing.Unavailable():
            return refusal(503, str(error))
        case StreamnemError():
            return refusal(404 if isinstance(error, NotFound) else 400, str(error))
        case web.HTTPRequestEntityTooLarge():
            limits = f"{MAX_BODY_BYTES >> 20} MiB, or {writing.MAX_UPLOAD_BYTES >> 30} GiB for /feeds"
            return refusal(413, f"The body is too large. The limit is {limits}. Send it in parts.")
        case web.HTTPException():
            allowed = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else None
            reason = f"{error.reason}: {request.method} {request.path}. /openapi.json lists the routes."
            return refusal(error.status, reason, allowed)
        case web.RequestPayloadError() | HttpProcessingError():
            return refusal(400, "The body is cut off, or does not fit its Content-Encoding. Send it again.")
    log.error("%s %s failed", request.method, request.path, exc_info=error)
    return refusal(500, "The request failed inside the service. Its log has the cause.")


async def _describe(_: web.Request) -> web.Response:
    return json_response(_document())


@cache
def _document() -> openapi.Schema:
    return openapi.document(ROUTES)


def _sending(file: Path) -> Handler:
    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(file)

    return send
