"""What a route is: enough to serve it and to describe it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from streamnem.drivers.service import Service
from streamnem.errors import StreamnemError
from streamnem.queries.parameters import Parameters

T = TypeVar("T")

JSON = "application/json"
MAX_BODY_BYTES = 32 << 20
SERVICE = web.AppKey("service", Service)


@dataclass(frozen=True)
class Route:
    """`handle` takes the request and its parameters, and returns a response or an `answer` to send as JSON.

    Parameters come in the query string, except for a POST that `takes` no other body: then they are its
    body. `takes` and `gives` are the media types of bodies that no struct describes.
    """

    method: str
    path: str
    handle: Callable[[web.Request, Any], Awaitable[Any]]
    parameters: Any = Parameters
    answer: Any = None
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()

    @property
    def has_json_parameters(self) -> bool:
        return self.method == "POST" and not self.takes

    async def respond(self, request: web.Request) -> web.StreamResponse:
        answer = await self.handle(request, await self._read_parameters(request))
        return answer if isinstance(answer, web.StreamResponse) else json_response(answer)

    async def _read_parameters(self, request: web.Request) -> Any:
        if repeated := [name for name in request.query if len(request.query.getall(name)) > 1]:
            raise StreamnemError(f"The parameter {repeated[0]!r} is given more than once. Give it once.")
        try:
            if not self.has_json_parameters:
                return msgspec.convert(dict(request.query), self.parameters, strict=False)
            msgspec.convert(dict(request.query), Parameters)
            body = (await read_body(request)).removeprefix(b"\xef\xbb\xbf")
            return msgspec.json.decode(body, type=self.parameters)
        except (ValueError, RecursionError) as error:
            known = ", ".join(self.parameters.__struct_encode_fields__) or "nothing"
            where = "a JSON object of" if self.has_json_parameters else "in its query string"
            raise StreamnemError(f"{error}. {self.method} {self.path} takes {where}: {known}.") from None


class Problem(msgspec.Struct, frozen=True):
    """What was wrong, and what to do."""

    error: str


def json_response(answer: object, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    return web.Response(body=msgspec.json.encode(answer), status=status, headers=headers, content_type=JSON)


def refusal(status: int, reason: str, headers: dict[str, str] | None = None) -> web.Response:
    # The reason may quote a request, which need not be valid Unicode.
    return json_response(Problem(reason.encode(errors="replace").decode()), status, headers)


async def read_body(request: web.Request) -> bytes:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
    return await request.read()


async def each_in_thread(items: Iterator[T]) -> AsyncIterator[T]:
    """Run a slow iterator off the event loop, an item at a time."""
    while (item := await asyncio.to_thread(next, items, None)) is not None:
        yield item
