"""Pages on their way to a site miner: packed by bucket, the fixed share of sites that a site belongs to."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from xxhash import xxh32_intdigest

from streamnem.core.pages import Page
from streamnem.tables.encoding import pack, unpack

# Part of the stored format. A bucket is never split, so this also bounds the number of site miners.
BUCKETS = 256


class Block(Struct, frozen=True, array_like=True, gc=False):
    """Some pages of one bucket."""

    bucket: int
    data: bytes

    def pages(self) -> list[Page]:
        return unpack(self.data, list[Page])


def bucket_of(site: str) -> int:
    return xxh32_intdigest(site.encode()) % BUCKETS


def pack_pages(pages: Iterable[Page]) -> list[Block]:
    """Return one block for each bucket that has pages."""
    sites: defaultdict[str, list[Page]] = defaultdict(list)
    for page in pages:
        sites[page.site].append(page)
    buckets: defaultdict[int, list[Page]] = defaultdict(list)
    for site, own in sites.items():
        buckets[bucket_of(site)] += own
    return [Block(bucket, pack(own, quickly=True)) for bucket, own in buckets.items()]
