"""Taking feeds into a state folder, for `mine`."""

from collections.abc import Iterable, Iterator

from streamnem.core.mapper import Mapper
from streamnem.drivers.settling import Progress
from streamnem.errors import StreamnemError
from streamnem.feeds import Chunk, Reject, Rejects, clean_chunk
from streamnem.tables.blocks import Block, Packer
from streamnem.tables.state import State
from streamnem.tables.store import ERASE

# A job's pages are spread over all buckets, so small jobs would make blocks of a few pages each.
CHUNKS_A_JOB = 12
LARGE_FEED = 500_000


def store_feeds(
    state: State, chunks: Iterable[Chunk], rejects: Rejects, mapper: Mapper, progress: Progress
) -> int:
    """Clean and store pages, and return how many. If a feed fails, all that was read before is kept."""
    total = 0
    for count, blocks, rejected in mapper(_pack_chunks, _jobs(chunks)):
        state.sites.add(blocks)
        state.rejects.add(rejected)
        for reject in rejected:
            rejects.add(reject)
        progress("Reading pages", total := total + count, 0)
    if total > max(LARGE_FEED, state.sites.totals().pages):
        state.store.write({ERASE: b""})  # Or the emptied inbox would be a third of the folder.
    return total


def _jobs(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    job: list[Chunk] = []
    try:
        for chunk in chunks:
            job.append(chunk)
            if len(job) == CHUNKS_A_JOB:
                yield job
                job = []
    except StreamnemError:
        yield job
        raise
    yield job


def _pack_chunks(chunks: list[Chunk]) -> tuple[int, list[Block], list[Reject]]:
    packer, rejected = Packer(), []
    for pages, own in map(clean_chunk, chunks):
        packer.add(pages)
        rejected += own
    return packer.count, packer.blocks(), rejected
