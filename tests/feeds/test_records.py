"""What becomes of one record, by whichever way it comes in."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.feeds import Rejects, read_message, read_messages, read_records, write_pages
from streamnem.feeds.records import COLUMNS_FROM
from streamnem.feeds.titles import clean_title

URL = "https://films.example/film/17"
NOW = 1_800_000_000 * 10**9


def send(*records):
    rejected = []
    lines = "\n".join(map(json.dumps, records)).encode()
    return read_message(lines, NOW, Rejects(rejected.append)), rejected


@pytest.mark.parametrize(
    ("title", "clean"),
    [
        ("Tom &amp; Jerry&#39;s &#x4E2D;", "Tom & Jerry's 中"),
        ("Tom &amp;amp; Jerry", "Tom & Jerry"),
        (" Up\r\n\t-\xa0Films\u2028com\u3000 ", "Up - Films com"),
        ("U\u200bp\ud83d\x00 活\u200c着\ufeff", "Up 活着"),
        ("\x1b[32mUp\x1b[0m", "Up"),
        (["Up"], "Up"),
        (["\n ", "Up", "icon"], "Up"),
        (1917, "1917"),
    ],
)
def test_a_title_is_cleaned(title, clean):
    assert send({"url": URL, "title": title})[0][0].title == clean


@pytest.mark.parametrize(
    "title",
    [
        "Rock&notes",
        "Rock&notes; R&D",
        "8½",
        "WALL·E",
        "ＡＢＣ",
        "《活着》",
        "C++",
        "(500) Days",
        "می\u200cخواهم",
        "M",
    ],
)
def test_a_clean_title_stays_as_it_is(title):
    assert send({"url": URL, "title": title})[0][0].title == title


TITLES = st.lists(
    st.sampled_from(["&", "amp;", "#", "38;", "#x200b;", "nbsp;", "zwj;", " ", "\u200b", "\u200d", "\u0645"])
    | st.characters(),
    max_size=9,
).map("".join)


@settings(max_examples=1000)
@given(TITLES)
def test_cleaning_a_title_twice_changes_nothing(title):
    clean = clean_title(title)
    assert clean_title(clean) == clean
    assert len(clean.splitlines()) <= 1 and "\t" not in clean


@pytest.mark.parametrize("status", [301, 308, 404, 410, "404", "404 Not Found", 404.0, "4.04E+02", [404]])
def test_a_page_that_moved_or_is_gone_is_withdrawn_whatever_its_title(status):
    pages, _ = send({"url": URL, "status": status}, {"url": URL, "title": "Not found", "status": status})
    assert [page.title for page in pages] == ["", ""]


def test_a_redirect_to_another_spelling_of_the_same_page_does_not_withdraw_it():
    targets = ["https://www.films.example/film/17", "/film/17/", "/film/18", "http://["]
    pages, _ = send(*[{"url": URL, "status": 301, "location": target} for target in targets])
    assert [page.version for page in pages] == [NOW + 2, NOW + 3]


@pytest.mark.parametrize("status", [0, 302, 304, 307, 403, 429, 500, 503])
def test_other_statuses_change_nothing(status):
    assert send({"url": URL, "title": "Try later", "status": status}) == ([], [])


@pytest.mark.parametrize("status", ["published", "", 1, True])
def test_a_status_that_is_not_about_http_is_ignored(status):
    assert send({"url": URL, "title": "Up", "status": status})[0][0].title == "Up"


@pytest.mark.parametrize(
    "time",
    [
        *("2024-05-17T09:30:00Z", "2024-05-17 17:30:00+08:00", "2024-05-17 09:30", "2024/5/17 9:30"),
        *("20240517093000", 1715938200, "1715938200", 1715938200.0, 1715938200000, 1715938200 * 10**9),
    ],
)
def test_the_time_of_the_crawl_is_the_version(time):
    assert send({"url": URL, "title": "Up", "fetched_at": time})[0][0].version == 1715938200 * 10**9


def test_without_a_time_the_later_record_has_the_higher_version():
    pages, _ = send({"url": URL, "title": "Up"}, {"url": URL, "title": "Heat", "fetched_at": ""})
    assert [page.version for page in pages] == [NOW, NOW + 1]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"title": "Up"}, "no URL"),
        ({"url": "/film/17", "title": "Up"}, "not a web URL"),
        ({"url": URL, "title": " \n"}, "no title"),
        ({"url": URL, "title": {"en": "Up"}}, "title is not text"),
        ({"url": URL, "title": "Up", "fetched_at": "01/02/2024"}, "time not written as"),
        ({"url": URL.ljust(8193, "a"), "title": "Up"}, "URL longer than 8,192"),
        ({"url": URL, "title": "a" * 2001}, "title longer than 2,000"),
        ({"url": URL, "title": "&" + "#38;" * 400}, "title escaped more than"),
        ({"url": URL, "title": "Up", "a": json.loads("[" * 100 + "]" * 100)}, "JSON nested deeper than 100"),
        ("Up", "not a JSON object"),
    ],
)
def test_a_bad_record_is_skipped_with_its_reason_and_line(record, reason):
    good = {"url": URL.ljust(8192, "a"), "title": "a" * 2000, "a": json.loads("[" * 99 + "]" * 99)}
    pages, [reject] = send(good, record, good)
    assert (len(pages), reject.line) == (2, 2)
    assert reject.reason.startswith(reason)


@pytest.mark.parametrize(
    "url",
    [
        *(
            "HTTP://ann:secret@a.example/",
            "http:/ann:secret@a.example",
            "//secret@a.example",
            "ann:secret@a.example",
        ),
        *("http://ann:x@secret@a.example", "http://ann:secret/#x@a.example/", "ftp://ann:secret@a.example"),
        *('http://ann:"secret@a.example', "https://a.example/?next=http://ann:secret@b.example"),
        *("https://secret@a.example/", "ftp://secret@a.example"),
        pytest.param(f"http://ann:{'secret' * 200}@a.example", id="long password"),
    ],
)
def test_credentials_reach_neither_a_page_nor_a_rejected_record(url):
    rejected = []
    whole = json.dumps({"url": url, "title": "Up"})
    lines = [whole, json.dumps({"url": url}), whole[:-3], whole[:-3].replace("/", "\\/")]
    pages = read_message("\n".join(lines).encode(), NOW, Rejects(rejected.append))
    assert len(pages) + len(rejected) == 4
    assert "secret" not in repr((pages, rejected))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_message_is_an_object_or_an_array(indent):
    record = {"url": URL, "title": "Up"}
    assert len(read_message(json.dumps(record, indent=indent).encode(), NOW, Rejects())) == 1
    assert len(read_message(json.dumps([record, record], indent=indent).encode(), NOW, Rejects())) == 2


def test_a_message_in_no_known_format_is_one_bad_record_and_an_empty_one_is_nothing():
    bad = {}
    assert read_messages([b"", b"hello\nworld", b"\n"], [NOW] * 3, bad.__setitem__) == []
    assert {at: reject.reason for at, reject in bad.items()} == {1: "not valid JSON"}


def test_many_messages_at_once_give_what_each_gives_alone():
    one = json.dumps({"url": URL, "title": "Up"}).encode()
    messages = [
        (one, 5),
        (b"{", 6),
        (one + b"\n" + one, 70),
        (one.replace(b"url", b"Link"), 80),
        (b"[" + one, 90),
    ]
    together, alone = Rejects(), Rejects()
    pages = read_messages(*zip(*messages, strict=True), lambda _, reject: together.add(reject))
    assert set(pages) == {page for message in messages for page in read_message(*message, alone)}
    assert sorted(page.version for page in pages) == [5, 70, 71, 80, 90]
    assert together.counts == alone.counts == {"not valid JSON": 1, "JSON array cut off": 1}


ANY_RECORDS = st.fixed_dictionaries(
    {
        "url": st.sampled_from(
            [URL, f"{URL}\n{URL}", f"{URL}?b=1&a#c", f" {URL}", "http://a..b/", URL * 300, None]
        ),
        "title": TITLES
        | st.sampled_from(["Up", "", " ", "Up ", " Up", "U  p", "Up 😀", "a" * 2001, 1917, None]),
    },
    optional={
        "status": st.sampled_from([200, 200.0, "200", 301, 404, 500, True]),
        "fetched_at": st.sampled_from(
            ["2024-05-17T09:30:00.5Z", "1970-01-01T00:00:00Z", 1715938200, "", "May"]
        ),
        "depth": st.integers(0, 3),
    },
)


@settings(max_examples=300)
@given(st.lists(ANY_RECORDS, min_size=COLUMNS_FROM, max_size=2 * COLUMNS_FROM))
def test_a_record_comes_to_the_same_among_many_as_alone(records):
    messages, together, alone = [json.dumps(record).encode() for record in records], [], []
    pages = read_messages(messages, range(len(messages)), lambda *bad: together.append(bad))
    assert set(pages) == {
        page
        for at, data in enumerate(messages)
        for page in read_message(data, at, Rejects(lambda reject, at=at: alone.append((at, reject))))
    }
    assert dict(together) == dict(alone)


@settings(max_examples=500)
@given(st.text(), TITLES, st.sampled_from([200, 404]), st.integers(0, 2**63 - 1))
def test_written_pages_are_read_back_the_same(path, title, status, version):
    record = {"url": f"http://ann:pw@a.example/{path}", "title": f"a{title}", "status": status}
    [page] = read_message(json.dumps(record).encode(), version, Rejects())
    assert read_message(write_pages([page, page]), NOW, Rejects()) == [page, page]


def test_python_records_are_pairs_or_mappings():
    rejects = Rejects()
    [pages] = read_records([(URL, "Up"), {"Link": URL, "TITLE": "Heat"}, URL, (URL, float("nan"))], rejects)
    assert [page.title for page in pages] == ["Up", "Heat"]
    assert [reject.line for reject in rejects.first.values()] == [3, 4]
