"""Pages on their way to a site miner: packed by bucket, the fixed share of sites that a site belongs to."""

import sys
from collections.abc import Iterable, Sequence

from msgspec import Raw, Struct, msgpack
from xxhash import xxh32_intdigest

from streamnem.core.pages import Page
from streamnem.tables.encoding import pack, unpack

# Part of the stored format. A bucket is never split, so this also bounds the number of site miners.
BUCKETS = 256

_encoder = msgpack.Encoder()


class Block(Struct, frozen=True, array_like=True, gc=False):
    """Some pages of one bucket."""

    bucket: int
    data: bytes

    def pages(self) -> list[Page]:
        return unpack(self.data, list[Page])


def bucket_of(site: str) -> int:
    return xxh32_intdigest(site.encode()) % BUCKETS


class Packer:
    """Gathers pages into blocks. It encodes each as it comes, which costs half as much as doing so later."""

    def __init__(self) -> None:
        self._buckets: list[list[bytes]] = [[] for _ in range(BUCKETS)]
        self.count = 0

    def add(self, pages: Sequence[Page]) -> None:
        buckets, encode = self._buckets, _encoder.encode
        for page in pages:
            buckets[bucket_of(page.site)].append(encode(page))
        self.count += len(pages)

    def blocks(self, limit: int = sys.maxsize) -> list[Block]:
        """Return a block for each bucket that has pages, or several where one would pass `limit` bytes."""
        return [
            Block(bucket, data)
            for bucket, pages in enumerate(self._buckets)
            if pages
            for data in _packed(pages, limit)
        ]


def pack_pages(pages: Iterable[Page]) -> list[Block]:
    """Return one block for each bucket that has pages."""
    packer = Packer()
    packer.add(list(pages))
    return packer.blocks()


class _OfSite(Struct, array_like=True, gc=False):
    """The first field of a page."""

    site: str


def records_in(blocks: Iterable[bytes]) -> list[Raw]:
    """Return the pages of blocks, still encoded. Decoded a site at a time, they stay in the processor's cache."""
    return [record for block in blocks if block for record in unpack(block, list[Raw])]


def sites_of(records: list[Raw]) -> list[str]:
    return [page.site for page in msgpack.decode(_encoder.encode(records), type=list[_OfSite])]


def pages_of(records: list[Raw]) -> list[Page]:
    return msgpack.decode(_encoder.encode(records), type=list[Page])


def _packed(pages: list[bytes], limit: int) -> list[bytes]:
    data, half = pack(list(map(Raw, pages))), len(pages) // 2
    return [data] if len(data) <= limit else _packed(pages[:half], limit) + _packed(pages[half:], limit)
