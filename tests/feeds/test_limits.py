"""Input far past a limit, given to the real command under a cap on memory and processor time."""

import gzip
import json
import subprocess
import sys

import pytest

URL = "https://films.example/1"
GOOD = json.dumps({"url": URL, "title": "Up"})
CAPPED_COMMAND = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from streamnem.cli.main import main
main()
"""
GIGABYTE = gzip.compress(b"a" * 2**24) * 64

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")


def read_capped(feed):
    result = subprocess.run(
        [sys.executable, "-c", CAPPED_COMMAND, "read", "-"], input=feed, capture_output=True
    )
    return result.returncode, result.stdout.count(b"\n"), result.stderr.decode()


def around_a_gigabyte(before, after):
    return gzip.compress(before.encode()) + GIGABYTE + gzip.compress(after.encode())


def warc_header(size):
    return f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {URL}\r\nContent-Length: {size}\r\n\r\n"


def warc(body, header="Server: test"):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{header}\r\n\r\n".encode() + body
    return warc_header(len(block)).encode() + block + b"\r\n\r\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"title": "', f'"}}\n{GOOD}\n'),
        ('[{"title": "', f'"}}, {GOOD}]'),
        (f"url,title\n{URL},", f"\n{URL},Up\n"),
        (f'url,title\n{URL},"', f'"\n{URL},Up\n'),
        (
            warc_header(2**30 + 19) + "HTTP/1.1 200 OK\r\n\r\n",
            "\r\n\r\n" + warc(b"<title>Up</title>").decode(),
        ),
    ],
    ids=["JSON lines", "array", "CSV", "quoted CSV", "WARC"],
)
def test_a_record_of_a_gigabyte_is_skipped_without_being_held(before, after):
    status, pages, log = read_capped(around_a_gigabyte(before, after))
    assert (status, pages) == (0, 1)
    assert "1 line or record larger than 16 MiB" in log


@pytest.mark.parametrize(
    ("start", "cause"),
    [("", "larger than 16 MiB"), ("WARC/1.0\r\nA: ", "damaged"), ("filedesc://", "damaged")],
)
def test_a_gzip_bomb_is_refused(start, cause):
    status, _, log = read_capped(gzip.compress(start.encode()) + GIGABYTE * 20)
    assert status == 1 and cause in log


def test_pages_made_to_slow_a_parser_do_not():
    attributes = b"".join(b" a%d" % number for number in range(500_000))
    bodies = [
        b"<div>" * 500_000,
        b"<p" + attributes + b">",
        b"<!--" + b"</title>" * 200_000 + b"-->",
        b"<svg></b>" * 200_000,
    ]
    status, pages, log = read_capped(b"".join(warc(body + b"<title>Up</title>") for body in [*bodies, b""]))
    assert (status, pages) == (0, 3) and "2 HTML nested deeper than 512" in log


def test_titles_and_urls_made_to_slow_a_regular_expression_do_not():
    units = [
        "&",
        "&a",
        "&#1",
        "amp;",
        " ",
        "\u200d",
        "a:",
        "://",
        "@",
        ":@",
        "/a",
        "/.",
        "a.",
        "%",
        ";sid",
        "活",
        "[",
    ]
    records = [
        record
        for unit in units
        for text in [unit * (8000 // len(unit))]
        for record in (
            {"url": URL, "title": f"&{text * 3};@"},
            {"url": f"{URL}{text}\\ @", "title": "Up"},
            {"url": f"http://{text} ", "title": "Up"},
            {"url": f"{text}@", "title": "Up"},
        )
    ]
    feed = "\n".join([GOOD, "[" * 1_000_000, *map(json.dumps, records * 20)])
    status, _, log = read_capped(feed.encode())
    assert status == 0 and "title longer than 2,000 characters" in log and "deeper than 100" in log
