"""How fast each reader turns generated input into clean pages, in processor time.

python -m benchmarks.readers
"""

import csv
import gzip
import io
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import tldextract
import w3lib.html
import w3lib.url
from fastwarc.warc import ArchiveIterator, WarcRecordType
from warcio.archiveiterator import ArchiveIterator as WarcioIterator

from streamnem.feeds import Rejects, read_feeds, read_messages
from streamnem.zstd import zstd

RECORDS = (1_000, 300_000)
RESPONSES = (100, 5_000)
PAGES_A_HOST = 5
RUNS = 3

Pairs = list[tuple[str, str]]


def invent_pairs(number: int, seed: int) -> Pairs:
    """One URL in ten has a query, and one title in twenty an entity. Each seed has hosts of its own."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("aeioubcdfglmnprst", k=chance.randint(3, 9))) for _ in range(5000)]
    pairs = []
    for index in range(number):
        host, name = (
            f"www.s{seed}-{chance.randrange(number // PAGES_A_HOST)}.example",
            chance.sample(words, 5),
        )
        query = "?utm_source=feed&page=2" * (index % 10 == 0)
        title = " ".join(name).title() + (" &amp; Co" if index % 20 == 0 else "") + f" - {host}"
        pairs.append((f"https://{host}/item/{index}/{'-'.join(name[:3])}{query}", title))
    return pairs


def json_lines(pairs: Pairs, **more: object) -> bytes:
    return "".join(json.dumps({"url": url, "title": title, **more}) + "\n" for url, title in pairs).encode()


def json_array(pairs: Pairs) -> bytes:
    return json.dumps([{"url": url, "title": title} for url, title in pairs], indent=1).encode()


def table(pairs: Pairs) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([("url", "title"), *pairs])
    return text.getvalue().encode()


def archive(pairs: Pairs) -> bytes:
    """Pages of about 60 KB, with a gzip member for each."""
    links = "".join(f'<li><a href="{url}">{title}</a>\n' for url, title in invent_pairs(450, 0))
    members = []
    for url, title in pairs:
        page = f"<!doctype html><html><head><meta charset=utf-8><title>{title}</title></head><body>{links}"
        block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{page}"
        header = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-17T09:30:00Z"
        )
        header += f"\r\nContent-Type: application/http\r\nContent-Length: {len(block)}"
        record = f"{header}\r\n\r\n{block}\r\n\r\n"
        members.append(gzip.compress(record.encode(), 1))
    return b"".join(members)


def by_streamnem(path: Path) -> int:
    return sum(map(len, read_feeds([path], Rejects())))


def as_messages(path: Path) -> int:
    lines = path.read_bytes().splitlines()
    fetches = (lines[at : at + 1000] for at in range(0, len(lines), 1000))
    return sum(len(read_messages(some, range(1, len(some) + 1), print)) for some in fetches)


def by_usual_libraries(path: Path) -> int:
    """The same cleaning as one would write it with json, w3lib and tldextract."""
    extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    sites: dict[str, object] = {}
    pages = []
    for record in map(json.loads, path.read_bytes().splitlines()):
        url = w3lib.url.canonicalize_url(record["url"])
        host = urlsplit(url).netloc
        site = sites.get(host) or sites.setdefault(host, extract(host))
        pages.append((site, url, " ".join(w3lib.html.replace_entities(record["title"]).split())))
    return len(pages)


def by_fastwarc(path: Path) -> int:
    with path.open("rb") as file:
        return sum(bool(record.reader.read()) for record in ArchiveIterator(file, WarcRecordType.response))


def by_warcio(path: Path) -> int:
    with path.open("rb") as file:
        return sum(bool(record.content_stream().read()) for record in WarcioIterator(file))


CASES: list[tuple[str, Callable[[Pairs], bytes], Callable[[Path], int], Iterable[int]]] = [
    ("JSON lines", json_lines, by_streamnem, RECORDS),
    ("JSON lines, gzip", lambda pairs: gzip.compress(json_lines(pairs), 1), by_streamnem, RECORDS),
    ("JSON lines, zstd", lambda pairs: zstd.compress(json_lines(pairs)), by_streamnem, RECORDS),
    ("JSON lines with times", partial(json_lines, fetched_at="2024-05-17T09:30:00Z"), by_streamnem, RECORDS),
    ("JSON lines with other keys", partial(json_lines, depth=2, tags=["a"]), by_streamnem, RECORDS),
    ("One record a message", json_lines, as_messages, RECORDS),
    ("JSON array", json_array, by_streamnem, RECORDS),
    ("CSV", table, by_streamnem, RECORDS),
    ("JSON lines by json, w3lib and tldextract", json_lines, by_usual_libraries, RECORDS),
    ("WARC, gzip", archive, by_streamnem, RESPONSES),
    ("WARC by FastWARC, bodies only", archive, by_fastwarc, RESPONSES),
    ("WARC by warcio, bodies only", archive, by_warcio, RESPONSES),
]


def microseconds_a_page(write: Callable[[Pairs], bytes], read: Callable[[Path], int], size: int) -> float:
    """Return the best of a few runs, each on hosts that no cache has seen."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "feed")
        for _ in range(RUNS):
            path.write_bytes(write(invent_pairs(size, random.randrange(10**6))))
            start = time.process_time()
            pages = read(path)
            seconds.append(time.process_time() - start)
            assert pages == size
    return min(seconds) / size * 1e6


def main() -> None:
    random.seed(0)
    print("| Input | Pages | µs a page | Pages | µs a page |\n| --- | ---: | ---: | ---: | ---: |")
    for name, write, read, sizes in CASES:
        figures = " | ".join(f"{size:,} | {microseconds_a_page(write, read, size):.1f}" for size in sizes)
        print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
