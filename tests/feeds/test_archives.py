import gzip
import json
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.zstd import zstd

URL = "https://films.example/1"
PAGE = b"<!doctype html><title>Up</title>" + b"".join(b"<p>%d" % (n**3) for n in range(20_000))


def warc_record(block, kind="response", content_type="application/http; msgtype=response"):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{URL}>\r\nWARC-Date: 2024-05-17T09:30:00Z\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def http(body, header="Server: test", status=200, content_type="text/html"):
    return f"HTTP/1.1 {status} X\r\nContent-Type: {content_type}\r\n{header}\r\n\r\n".encode() + body


def response(*arguments, **options):
    return warc_record(http(*arguments, **options))


UP = response(b"<title>Up</title>")
ARC_HEADER = b"filedesc://a.arc 0.0.0.0 20240517093000 text/plain 9\n1 0 test\n\n"
ARC_BLOCK = http(b"<title>Up</title>")
ARC = ARC_HEADER + b"%s 0.0.0.0 20240517093000 text/html %d\n%s\n" % (URL.encode(), len(ARC_BLOCK), ARC_BLOCK)
ENVELOPE = {
    "WARC-Header-Metadata": {"WARC-Type": "response", "WARC-Date": "2024-05-17T09:30:00Z"},
    "Payload-Metadata": {
        "HTTP-Response-Metadata": {
            "Response-Message": {"Status": "200"},
            "HTML-Metadata": {"Head": {"Title": "Up"}},
        }
    },
}
WAT = warc_record(json.dumps({"Envelope": ENVELOPE}).encode(), "metadata", "application/json")


@pytest.mark.parametrize("archive", [UP, ARC, WAT, gzip.compress(UP), zstd.compress(UP)], ids=range(5))
def test_an_archive_gives_the_url_title_and_time_of_a_response(read, archive):
    reading = read(archive)
    assert (reading.pairs, reading.error) == ([(URL, "Up")], None)
    assert reading.pages[0].version == 1715938200 * 10**9


def test_only_html_responses_count_and_a_404_withdraws(read):
    others = [
        warc_record(http(b"<title>Old</title>"), "revisit"),
        response(b"<title>Logo</title>", content_type="image/svg+xml"),
        response(b"<title>Busy</title>", status=503),
        response(b"<title>Gone</title>", status=404),
        response(b"<p>No title"),
        response(b"<title>Cut of"),
        response(b"", "Location: /1/", status=301),
    ]
    reading = read(UP + b"".join(others))
    assert (reading.titles, reading.reasons) == (["Up", ""], [(6, "no title"), (7, "no title")])


@pytest.mark.parametrize(
    "before",
    [
        "<svg><title>Icon</title></svg>",
        "<svg/>",
        "<!-- <title>Old</title> -->",
        "<script>write('<title>Ad</title>')</script>",
        "<meta content='<title>Quoted</title>'>",
        "<template><title>Later</title></template>",
        pytest.param("<div>" * 200, id="deep"),
    ],
)
def test_the_title_is_the_pages_own(read, before):
    assert read(response(f"{before}<TITLE id=a>a <b> &amp; c</TITLE><title>2</title>".encode())).titles == [
        "a <b> & c"
    ]


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/html; charset=gb2312", "<title>朱镕基</title>".encode("gbk")),
        ("text/html", "<title>朱镕基</title><meta charset=gb2312>".encode("gbk")),
        ("text/html; charset=utf-8", "<meta charset=gb2312><title>朱镕基</title>".encode()),
        ("text/html; charset=latin1", "<title>朱镕基</title>".encode("utf-16")),
    ],
    ids=range(4),
)
def test_a_body_is_decoded_as_a_browser_would(read, content_type, body):
    assert read(response(body, content_type=content_type)).titles == ["朱镕基"]


BODIES = {
    "Content-Encoding: gzip": gzip.compress(PAGE),
    "Content-Encoding: br": brotli.compress(PAGE, quality=4),
    "Content-Encoding: zstd": zstd.compress(PAGE),
    "Content-Encoding: deflate": zlib.compress(PAGE),
    "Content-Encoding: Deflate": zlib.compress(PAGE)[2:-4],
    "Transfer-Encoding: chunked": b"9\r\n<title>Up\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE) - 24, PAGE[24:]),
}


@pytest.mark.parametrize("header", BODIES)
def test_a_body_may_be_encoded_truncated_or_stored_decoded(read, header):
    bodies = [BODIES[header], BODIES[header][:-1000], PAGE]
    assert read(b"".join(response(body, header) for body in bodies)).titles == ["Up"] * 3


@pytest.mark.parametrize("archive", [UP, ARC, WAT], ids=range(3))
def test_an_archive_cut_anywhere_keeps_what_came_before_and_says_so(read, archive):
    record = archive.removeprefix(ARC_HEADER)
    for cut in range(1, len(record.rstrip())):
        reading = read(archive + record[:cut])
        assert reading.titles == ["Up"]
        assert "cut off" in reading.error or "damaged" in reading.error


def test_a_gzipped_archive_keeps_every_whole_record_before_a_cut(read):
    reading = read(gzip.compress(UP) * 3 + gzip.compress(UP)[:12])
    assert reading.titles == ["Up"] * 3 and "is cut off" in reading.error


@pytest.mark.parametrize(
    ("header", "compress"),
    [("gzip", gzip.compress), ("br", lambda body: brotli.compress(body, quality=1)), ("identity", bytes)],
)
def test_a_body_past_the_limit_is_rejected(read, header, compress):
    reading = read(response(compress(PAGE + b" " * 2**24), f"Content-Encoding: {header}") + UP)
    assert (reading.titles, reading.reasons) == (["Up"], [(1, "line or record larger than 16 MiB")])


@settings(max_examples=600)
@given(st.sampled_from([UP, ARC, WAT]), st.integers(9, 400), st.integers(0, 9), st.binary())
def test_no_bytes_crash_the_archive_reader(read, archive, start, size, scrap):
    reading = read(archive[:start] + scrap + archive[start + size :])
    assert reading.pages or reading.error
