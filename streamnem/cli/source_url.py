"""A result at a running service."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from streamnem.cli.source import Answer, Asked
from streamnem.core.urls import without_credentials
from streamnem.errors import StreamnemError
from streamnem.queries.catalog import QUERIES, TOKEN_VARIABLE, types_of
from streamnem.queries.entities import Export
from streamnem.queries.feedback import Feedback, Recorded
from streamnem.queries.overview import MAX_WAIT_SECONDS, Status, StatusWait
from streamnem.tables.state import State

TIMEOUT_SECONDS = 60
PIECE_BYTES = 1 << 20


class UrlSource:
    """It follows no redirect and uses no proxy, so the token goes only to the address that was given."""

    def __init__(self, url: str) -> None:
        url = url if "://" in url else f"http://{url}"
        self._url = without_credentials(url)
        try:
            parts = urlsplit(url)
            kind = {"http": HTTPConnection, "https": HTTPSConnection}[parts.scheme]
            self._connection = kind(parts.netloc.rpartition("@")[2])
        except (KeyError, ValueError, HTTPException):
            raise StreamnemError(
                f"{self._url} is not a service's URL. Write it as http://127.0.0.1:6066."
            ) from None
        self._base = parts.path.rstrip("/")
        token = parts.password or os.environ.get(TOKEN_VARIABLE, "").strip()
        self._headers = {"Authorization": os.fsencode(f"Bearer {token}")} if token else {}

    def ask(self, query: Callable[[State, Asked], Answer], asked: Asked) -> Answer:
        answer: Answer = self._call(*QUERIES[query], asked, types_of(query)[1])
        return answer

    def export(self, asked: Export) -> Iterator[bytes]:
        with self._response("GET", "/export", asked) as response:
            yield from iter(lambda: response.read(PIECE_BYTES), b"")

    def status(self, wait: float = 0) -> Status:
        deadline = time.monotonic() + wait
        while True:
            left = min(max(deadline - time.monotonic(), 0.001 if wait else 0), MAX_WAIT_SECONDS)
            status: Status = self._call("GET", "/status", StatusWait(left), Status, left)
            if status.settled or left < MAX_WAIT_SECONDS:
                return status

    def give(self, feedback: Feedback) -> Recorded:
        recorded: Recorded = self._call("POST", "/feedback", feedback, Recorded)
        return recorded

    def close(self) -> None:
        self._connection.close()

    def _call(self, method: str, path: str, asked: object, answer: Any, wait: float = 0) -> Any:
        with self._response(method, path, asked, wait) as response:
            return msgspec.json.decode(response.read(), type=answer)

    @contextmanager
    def _response(self, method: str, path: str, asked: object, wait: float = 0) -> Iterator[HTTPResponse]:
        query = "" if method == "POST" else "?" + urlencode(msgspec.to_builtins(asked), errors="replace")
        body = msgspec.json.encode(asked) if method == "POST" else None
        self._connection.timeout = TIMEOUT_SECONDS + wait
        try:
            self._connection.request(method, self._base + path + query, body, self._headers)
            response = self._connection.getresponse()
            if response.status != 200:
                raise StreamnemError(msgspec.json.decode(response.read(), type=_Problem).error)
            yield response
        except (OSError, HTTPException, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or str(error).strip()[:100]
            raise StreamnemError(
                f"No whole answer came from {self._url} ({cause}). Check that `serve` or `worker` runs there."
            ) from None
        except msgspec.DecodeError:
            raise StreamnemError(
                f"What answers at {self._url} is not streamnem. Check the address."
            ) from None
        finally:
            self._connection.close()


class _Problem(msgspec.Struct):
    error: str
