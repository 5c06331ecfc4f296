import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.core.urls import locate, locate_plain, site_of
from streamnem.errors import StreamnemError


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("HTTP://User:pw@Example.COM:80/a#top", "example.com/a"),
        ("https://example.com:443/a/", "example.com/a"),
        ("https://example.com.:8080//a/./b/../c", "example.com:8080/a/c"),
        ("example.com/a", "example.com/a"),
        ("https://www.example.com/", "example.com"),
        ("https://m.example.com/a", "example.com/a"),
        ("https://en.m.example.com/a", "en.example.com/a"),
        ("https://m.me/a", "m.me/a"),
        ("https://Bücher.example/a", "xn--bcher-kva.example/a"),
        ("https://电影。中国/a", "电影.中国".encode("idna").decode() + "/a"),
        ("https://example.com/a;jsessionid=7F?utm_source=x&fbclid=1&spm=a.b", "example.com/a"),
        ("https://example.com/view.php?tab=cast&id=17", "example.com/view.php?id=17&tab=cast"),
        ("https://example.com/#!/film/17", "example.com/film/17"),
        ("https://example.com/app/#/film/17?tab=cast", "example.com/app/film/17?tab=cast"),
        ("https://adele.example.com/", "adele.example.com"),
        ("https://example.com/film/17/up-2009?page=2", "example.com/film/17/up-2009?page=2"),
        ("https://example.com/band/AC%2fDC", "example.com/band/AC%2FDC"),
        ("https://example.com/item/%e6%b4%bb%E7%9D%80", "example.com/item/活着"),
        ("https://example.com/item/%bb%ee%d7%c5", "example.com/item/%BB%EE%D7%C5"),
        ("https://example.com/%7Eann/a b/100%", "example.com/~ann/a%20b/100%25"),
        ("https://example.com/?q=a%20b&r=c%2B%2b", "example.com?q=a+b&r=c%2B%2B"),
    ],
)
def test_every_spelling_of_a_page_has_one_address(url, address):
    assert locate(url)[1] == address


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        ("a.github.io", "a.github.io"),
        ("https://b.github.io/x", "b.github.io"),
        ("www.x.co.uk", "x.co.uk"),
        (" News.Y.com.cn/a ", "y.com.cn"),
        ("a.films.example", "films.example"),
        ("www.bücher.example", "xn--bcher-kva.example"),
        ("192.0.2.7:8080", "192.0.2.7"),
        ("http://[2001:DB8:0::1]/a", "[2001:db8::1]"),
        ("localhost:8000", "localhost"),
        ("intranet", "intranet"),
    ],
)
def test_a_site_is_the_registrable_domain_or_else_the_host(typed, site):
    assert site_of(typed) == site == site_of(site)


@pytest.mark.parametrize(
    "url",
    [
        "/film/17",
        "film.html",
        "mailto:a@b.example",
        "javascript:go()",
        "ftp://a.example/",
        "http://",
        "a b/c",
    ],
)
def test_what_is_no_web_url_is_refused(url):
    with pytest.raises(ValueError):
        locate(url)


def test_a_mistyped_site_gets_advice():
    with pytest.raises(StreamnemError, match="Give a host name"):
        site_of("my site")


URL_PARTS = st.sampled_from(
    [
        *"/?#&=;%+.!\\ a活ß",
        "..",
        "%2F",
        "%2e",
        "%25",
        "%E6",
        "%b4%bb",
        "%00",
        "%3B",
        ";sid=1",
        "utm_a=",
        "#/",
        "\n",
    ]
)
HOSTS = st.lists(st.sampled_from(["www", "m", "A", "co", "uk", "github", "io", "ß", "1"]), min_size=1).map(
    ".".join
)


@settings(max_examples=1000)
@given(HOSTS, st.lists(URL_PARTS).map("".join))
def test_locating_an_address_again_changes_nothing(host, rest):
    site, address = locate(f"https://{host}/{rest}")
    assert locate(f"http://{address}") == (site, address)
    assert address.isprintable() and " " not in address


PLAIN_PARTS = st.sampled_from(
    [*"ab/.~,+@:!'()=&-_?#", "?a=1", "&a=1+", "&a=1-", "&b", "&UTM_a=1", "&spm", "&spma"]
)


@settings(max_examples=1000)
@given(st.lists(st.tuples(HOSTS, st.lists(PLAIN_PARTS | URL_PARTS, max_size=6).map("".join))))
def test_the_short_way_for_plain_urls_agrees_with_the_thorough_one(parts):
    urls = [*(f"http://{host}/{rest}" for host, rest in parts), "http://a.example/b/?d=1&c=2&utm_a=3#top"]
    places = locate_plain(urls)
    assert places[-1] == ("a.example", "a.example/b?c=2&d=1")
    assert all(place == locate(url) for url, place in zip(urls, places, strict=True) if place[0])


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("a.b.shop.co.uk", "shop.co.uk"),
        ("blog.ada.github.io", "ada.github.io"),
        ("github.io", "github.io"),
        ("a.b.c.ck", "b.c.ck"),
        ("a.city.kobe.jp", "city.kobe.jp"),
        ("a.食狮.公司.cn", "xn--85x722f.xn--55qx5d.cn"),
    ],
)
def test_a_site_is_one_label_more_than_its_public_suffix(host, site):
    assert locate(f"https://{host}/")[0] == site
