"""The routes that write: pages, feed files, seeds and feedback."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct, structs

from streamnem.core.pages import Page
from streamnem.drivers.service import Behind, Service
from streamnem.errors import StreamnemError
from streamnem.feeds import Columns, Reject, Rejects, clean_chunk, read_chunks, read_message
from streamnem.feeds.seeds import read_seeds
from streamnem.queries.feedback import Feedback, Recorded, edits_for
from streamnem.queries.parameters import Parameters, Text
from streamnem.web.routes import JSON, SERVICE, Route, each_in_thread, json_response, read_body

MAX_UPLOAD_BYTES = 4 << 30
REJECTS_LISTED = 100
RETRY_SECONDS = 1
UPLOAD_PATIENCE_SECONDS = 600

Column = Annotated[Text, Meta(description="The column or key, if it has no usual name.")]


class Upload(Parameters, frozen=True):
    name: Annotated[Text, Meta(description="The file's name, for messages.")] = "the upload"
    url_column: Column = ""
    title_column: Column = ""
    status_column: Column = ""
    time_column: Column = ""


class SeedUpload(Parameters, frozen=True):
    replace: Annotated[bool, Meta(description="Replace the seed file, as `--seeds` does. Otherwise add.")] = (
        False
    )


class Receipt(Struct):
    """`accepted` pages are durable. `rejected` counts bad records by reason, and `records` has the first."""

    accepted: int = 0
    rejected: dict[str, int] = {}
    records: list[Reject] = []

    def count(self, pages: list[Page], rejects: list[Reject]) -> None:
        self.accepted += len(pages)
        self.records += rejects[: REJECTS_LISTED - len(self.records)]
        for reject in rejects:
            self.rejected[reject.reason] = self.rejected.get(reject.reason, 0) + 1


class Unavailable(Exception):
    """The request was good, and the miner could not store it."""


async def add_pages(request: web.Request, _: Parameters) -> Receipt | web.Response:
    """Add pages: one JSON object, an array or JSON lines, with `url` and `title`.

    The answer comes once they are durable. Bad records are skipped and reported. If every record is
    bad the status is 400. A miner that is behind stores nothing and answers 429 with `Retry-After`.
    """
    body, receipt = await read_body(request), Receipt()
    rejects: list[Reject] = []
    pages = await asyncio.to_thread(read_message, body, time.time_ns(), Rejects(rejects.append), "request")
    if pages or rejects:
        await _stored(request.app[SERVICE].add_pages(pages, rejects))
    receipt.count(pages, rejects)
    if rejects and not pages:
        reason = (
            f"No record is usable: {rejects[0].reason}. Send JSON with url and title, and any other file to "
            "/feeds. With curl, use --data-binary, since -d removes the line ends."
        )
        return json_response({"error": reason, **structs.asdict(receipt)}, 400)
    return receipt


async def add_feed(request: web.Request, asked: Upload) -> Receipt:
    """Add a feed file in any format that `streamnem mine` reads, sent as the body, of up to 4 GiB.

    If the file is cut off, the status is 400 and the pages before the cut are kept.
    """
    given = asked.url_column, asked.title_column, asked.status_column, asked.time_column
    columns, receipt = Columns(*(column or None for column in given)), Receipt()
    with _scratch_file() as path:
        await _save(request, path)
        async for pages, rejects in each_in_thread(_read_feed(path, asked.name, columns)):
            await _stored(_add_patiently(request.app[SERVICE], pages, rejects))
            receipt.count(pages, rejects)
    return receipt


async def add_seeds(request: web.Request, asked: SeedUpload) -> Recorded:
    """Add seeds from the text of a seed file: lines of `class,name`."""
    seeds = await asyncio.to_thread(_read_seeds, await read_body(request))
    return await give_feedback(request, Feedback("seed_file" if asked.replace else "add_seed", seeds=seeds))


async def give_feedback(request: web.Request, asked: Feedback) -> Recorded:
    """Change seeds or classes, judge names, patterns or sites, forget a site, or undo, and rescore."""
    service = request.app[SERVICE]
    edits = await asyncio.to_thread(edits_for, service.state, asked)
    await _stored(service.add_edits(edits))
    return Recorded(edits)


async def _stored(storing: Awaitable[None]) -> None:
    try:
        await storing
    except Behind:
        raise
    except StreamnemError as error:
        raise Unavailable(str(error)) from error


async def _add_patiently(service: Service, pages: list[Page], rejects: list[Reject]) -> None:
    """Wait for a miner that is behind, since the sender cannot resume in the middle of a file."""
    for _ in range(UPLOAD_PATIENCE_SECONDS // RETRY_SECONDS):
        try:
            return await service.add_pages(pages, rejects)
        except Behind:
            await asyncio.sleep(RETRY_SECONDS)
    return await service.add_pages(pages, rejects)


@contextmanager
def _scratch_file() -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix="streamnem-") as folder:
            yield Path(folder, "upload")
    except ConnectionError:
        raise
    except OSError as error:
        raise Unavailable(
            f"The service cannot keep the upload in its temporary folder: {error.strerror}. "
            "Make room there, or start it with another TMPDIR."
        ) from error


async def _save(request: web.Request, path: Path) -> None:
    if request.content_type.startswith("multipart/"):
        raise StreamnemError("Send the file itself as the body, not a form: curl --data-binary @FILE")
    with path.open("wb") as file:
        async for piece in request.content.iter_any():
            if (size := max(file.tell() + len(piece), request.content_length or 0)) > MAX_UPLOAD_BYTES:
                raise web.HTTPRequestEntityTooLarge(MAX_UPLOAD_BYTES, size)
            file.write(piece)


def _read_feed(path: Path, name: str, columns: Columns) -> Iterator[tuple[list[Page], list[Reject]]]:
    try:
        for chunk in read_chunks([path], columns):
            yield clean_chunk(structs.replace(chunk, source=name))
    except StreamnemError as error:
        raise StreamnemError(str(error).replace(str(path), name)) from None


def _read_seeds(body: bytes) -> dict[str, list[str]]:
    with _scratch_file() as path:
        path.write_bytes(body)
        try:
            return read_seeds(path)
        except StreamnemError as error:
            raise StreamnemError(str(error).replace(str(path), "The seed list")) from None


ROUTES = [
    Route("POST", "/pages", add_pages, answer=Receipt, takes=(JSON, "application/x-ndjson")),
    Route("POST", "/feeds", add_feed, Upload, Receipt, takes=("application/octet-stream",)),
    Route("POST", "/seeds", add_seeds, SeedUpload, Recorded, takes=("text/plain",)),
    Route("POST", "/feedback", give_feedback, Feedback, Recorded),
]
