import gzip
import json
import pickle
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.cli.main import main
from streamnem.errors import StreamnemError
from streamnem.feeds import Rejects, clean_chunk, read_chunks, read_feeds, read_message
from streamnem.feeds.text import read_text
from streamnem.zstd import zstd

A, B = "https://films.example/1", "https://films.example/2"
PAIRS = [(A, "活着 - 电影"), (B, "I, Robot")]
RECORDS = [{"url": url, "title": title} for url, title in PAIRS]
FIRST, SECOND = (json.dumps(record, ensure_ascii=False) for record in RECORDS)
LINES = f"{FIRST}\n{SECOND}\n"
CSV = f'url,title\n{A},活着 - 电影\n{B},"I, Robot"\n'
ARRAY = json.dumps(RECORDS, indent=2, ensure_ascii=False)

SAVED = {
    "JSON lines": LINES,
    "blank lines and no last line end": f"\n{FIRST}\r\n \r\n{SECOND}",
    "CR line ends": LINES.replace("\n", "\r"),
    "other keys": LINES.replace('"url"', '"depth": 1, "Link"').replace('"title"', '"Page Title"'),
    "array": ARRAY,
    "array on one line": json.dumps(RECORDS),
    "appended arrays": f"[\n{FIRST}\n][\n{SECOND},\n]",
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "CSV": CSV,
    "TSV": f"Title 1\tAddress\n活着 - 电影\t{A}\nI, Robot\t{B}\n",
    "semicolons": f"sep=;\r\nURL;Title;;\r\n{A};活着 - 电影;;\r\n;;;\r\n{B};I, Robot\r\n",
    "title above the header": f"Page titles, all\n\n{CSV}",
    "spaces around cells": f' url , title \n {A} , 活着 - 电影 \n{B} , "I, Robot" \n',
    "comma left unquoted": CSV.replace('"', ""),
    "line break in a cell": CSV.replace("I, ", "I,\n"),
    "no header": CSV.removeprefix("url,title\n"),
    "header repeated": CSV.replace(B, f"url,title\n{B}"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"])
@pytest.mark.parametrize("form", SAVED)
def test_a_feed_gives_the_same_pages_however_it_was_saved(read, form, encoding):
    reading = read(SAVED[form].encode(encoding))
    assert (reading.pairs, reading.reasons, reading.error) == (PAIRS, [], None)
    sent = read_message(SAVED[form].encode(encoding), 0, Rejects())
    assert [(page.url, page.title) for page in sent] == PAIRS


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress])
def test_compressed_files_are_read_through_all_their_members(read, compress):
    assert read(compress(LINES.encode()) * 2).pairs == PAIRS * 2


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress])
@pytest.mark.parametrize("text", [LINES, CSV, ARRAY])
def test_what_came_before_a_cut_is_kept(read, compress, text):
    reading = read(compress(text.encode()) + compress(text.encode())[:14])
    assert reading.pairs == PAIRS
    assert "is cut off" in reading.error


def test_an_array_without_an_end_is_cut_off(read):
    reading = read(ARRAY[:-12])
    assert reading.pairs == PAIRS[:1]
    assert "is cut off" in reading.error


def test_a_western_file_is_known_even_if_it_begins_as_ascii(read):
    reading = read(("url,title\n" + f"{A},Up\n" * 20_000 + f"{B},Amélie – 8½").encode("cp1252"))
    assert reading.titles[-1] == "Amélie – 8½"


@pytest.mark.parametrize("text", [LINES, CSV, ARRAY])
def test_one_damaged_byte_spoils_only_its_own_record(read, text):
    reading = read(text.encode().replace(b"Robot", b"Rob\xffot"))
    assert reading.pairs == PAIRS[:1]
    assert [reason for _, reason in reading.reasons] == ["not valid UTF-8"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f'{FIRST}\n\n{{"url": "http\n{SECOND}', 3),
        (f'tle": "Up"}}\n{LINES}', 1),
        (f'[\n{FIRST},\n{{"url": oops}},\n{SECOND}\n]', 3),
        (f'[{FIRST}, {{"url": oops}}, {SECOND}]', 1),
    ],
)
def test_reading_goes_on_after_broken_json(read, text, line):
    reading = read(text)
    assert (reading.pairs, reading.reasons, reading.error) == (PAIRS, [(line, "not valid JSON")], None)


def test_a_quotation_mark_in_a_title_swallows_nothing(read):
    reading = read(f'url\ttitle\n{A}\t"Weird Al" Live\n{A}\t"Unclosed\n{B}\tUp\n{B}\t12" Single\n')
    assert reading.titles == ['"Weird Al" Live', '"Unclosed', "Up", '12" Single']


def test_a_row_whose_cells_cannot_be_placed_is_rejected(read):
    reading = read(f'url,title\n{A},"Two\nlines"\n{B}?ids=1,2,Up\n')
    assert reading.reasons == [(4, "more cells than the header has")]


@pytest.mark.parametrize("text", [LINES, CSV, ARRAY])
def test_other_columns_are_named_by_options_and_the_error_says_so(read, text):
    renamed = text.replace("title", "headline")
    assert "--title-column" in read(renamed).error
    assert read(renamed, title="Headline").pairs == PAIRS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"url,title\n", "no usable record"),
        (b'{"url": "/a", "title": "Up"}', "no usable record: not a web URL"),
        (b"PK\x03\x04....", "Save it as CSV"),
        (b"\x1f\x8b" + b"x" * 40, "is damaged"),
    ],
)
def test_a_file_without_a_usable_record_is_an_error_that_names_the_cause(read, content, cause):
    assert cause in read(content).error


def test_a_folder_is_read_in_order_and_past_a_file_that_fails(tmp_path):
    (tmp_path / "day 2").mkdir()
    (tmp_path / "day 1.gz").write_bytes(gzip.compress(f"{FIRST}\n".encode())[:-4])
    (tmp_path / "day 2" / "part-0").write_bytes(SECOND.encode())
    (tmp_path / "notes.md").write_text("Crawled in May.")
    (tmp_path / ".DS_Store").write_text("x")
    pages, rejects = [], Rejects()
    with pytest.raises(StreamnemError, match=r"day 1\.gz is cut off"):
        for batch in read_feeds([tmp_path], rejects):
            pages += batch
    assert [(page.url, page.title) for page in pages] == PAIRS
    assert pages[0].version < pages[1].version
    assert rejects.counts == {"file that is not a feed": 1}


def test_a_missing_file_is_reported_before_anything_is_read(tmp_path):
    with pytest.raises(StreamnemError, match=r"absent\.csv: there is no such file"):
        read_feeds(["-", tmp_path / "absent.csv"], Rejects())


def test_chunks_can_be_cleaned_elsewhere_and_keep_their_line_numbers(tmp_path):
    (tmp_path / "feed").write_bytes((LINES * 5000 + "{\n").encode())
    cleaned = [clean_chunk(pickle.loads(pickle.dumps(chunk))) for chunk in read_chunks([tmp_path / "feed"])]
    versions = [page.version for pages, _ in cleaned for page in pages]
    assert len(cleaned) > 1 and len(versions) == 10_000 and versions == sorted(set(versions))
    assert [reject.line for _, rejected in cleaned for reject in rejected] == [10_001]


def test_a_long_array_is_read_across_pieces(read):
    assert read(json.dumps(RECORDS * 5000, ensure_ascii=False)).pairs == PAIRS * 5000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_settings_file_is_read_in_any_encoding(tmp_path, encoding):
    (tmp_path / "settings.toml").write_bytes("# 设置\r\neta = 1.01\r\n".encode(encoding))
    assert read_text(tmp_path / "settings.toml") == "# 设置\neta = 1.01\n"


def test_read_prints_the_pages_and_then_reports_bad_records():
    feed = f'{LINES}{{"url": "{A}", "status": 404}}\n{{"url": "{A}"}}\n'
    result = CliRunner().invoke(main, ["read", "-"], input=gzip.compress(feed.encode()))
    assert (result.exit_code, list(map(json.loads, result.stdout.splitlines()))) == (0, RECORDS)
    assert "1 no title; first at standard input:4" in result.stderr


def test_utf8_json_lines_load_no_archive_or_html_library():
    script = (
        "import sys; from streamnem.feeds import *; list(read_feeds(['-'], Rejects())); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=LINES.encode(), capture_output=True, check=True
    )
    assert not {b"fastwarc", b"warcio", b"lxml", b"w3lib"} & set(done.stdout.split())


def test_the_files_of_real_crawlers_give_the_expected_pages(shared):
    expectations = sorted((shared / "formats" / "expected").iterdir())
    assert len(expectations) == 17
    for expected in expectations:
        result = CliRunner().invoke(main, ["read", str(shared / "formats" / expected.stem)])
        wanted = map(json.loads, expected.read_bytes().splitlines())
        printed = list(map(json.loads, result.stdout_bytes.splitlines()))
        assert (result.exit_code, printed) == (0, [{"url": x["url"], "title": x["title"]} for x in wanted])


SCRAPS = st.sampled_from(
    [b"{", b"}", b"[", b"]", b'"', b",", b"\n", b"\r", b"\0", b"\\ud800", b"\xff\xfe", b"9" * 5000]
)


@settings(max_examples=600)
@given(st.sampled_from(["", *SAVED.values()]), st.integers(0, 150), st.integers(0, 9), SCRAPS | st.binary())
def test_no_bytes_crash_a_reader(read, text, start, size, scrap):
    content = text.encode()[:start] + scrap + text.encode()[start + size :]
    reading, rejected = read(content), []
    assert reading.pages or reading.error
    pages = read_message(content, 0, Rejects(rejected.append))
    assert all(page.url.isprintable() for page in pages + reading.pages)
    assert all(reject.text.isprintable() for reject in rejected + reading.rejected)
